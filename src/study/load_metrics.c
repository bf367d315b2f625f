/* Metrics of where the load falls. */
#include "stats/interval.h"
#include "study/metrics.h"
#include "study/textbook.h"

#include <math.h>

sp_figure sp_measure_hot_shard(const sp_question *question)
{
    const sp_evidence *const evidence = question->evidence;
    return sp_exact_figure(
        evidence->shard_calls[evidence->hot_shard] > 0 ? (double)evidence->hot_shard : NAN);
}

/* Lowers the interval of a figure that was picked for being the highest. */
static void allow_for_luck(sp_figure *figure, const sp_contender *contenders, size_t count,
                           size_t top, double freedom)
{
    if (isnan(figure->low)) return;
    figure->low =
        fmin(figure->low, figure->value - sp_highest_margin(contenders, count, top, freedom));
}

/* Each shard's share times `scale`, where `all` holds each replication's calls. */
static const sp_contender *shard_shares(sp_evidence *evidence, const double *all, double scale)
{
    const size_t shards = evidence->model->cluster.shards;
    const size_t replications = evidence->model->replications;
    const double calls_together = fmax(1, all[0] / evidence->sets->pooled.shards);
    sp_contender *const shares = SP_NEW(&evidence->scratch, sp_contender, shards);
    double *const values = SP_NEW(&evidence->scratch, double, replications);
    for (size_t s = 0; s < shards; s++) {
        for (size_t r = 0; r < replications; r++)
            values[r] = scale * evidence->totals->shard_calls[r * shards + s] / all[r];
        /* Requests pick their shards independently, so one run's count is at most binomial. */
        const sp_contender binomial = {values[0],
                                       values[0] * (scale - values[0]) * calls_together / all[0]};
        shares[s] = replications > 1 ? sp_contender_of(values, replications) : binomial;
    }
    return shares;
}

static sp_figure hot_share_times(sp_evidence *evidence, double scale)
{
    const sp_model *const model = evidence->model;
    const size_t shards = model->cluster.shards;
    double *const hot = SP_NEW(&evidence->scratch, double, model->replications);
    double *const all = SP_NEW(&evidence->scratch, double, model->replications);
    for (size_t r = 0; r < model->replications; r++) {
        const double *const calls = evidence->totals->shard_calls + r * shards;
        hot[r] = scale * calls[evidence->hot_shard];
        for (size_t s = 0; s < shards; s++) all[r] += calls[s];
    }
    sp_figure figure = sp_ratio_figure(evidence, hot, all, model->replications);
    const sp_contender *const shares = shard_shares(evidence, all, scale);
    if (model->replications == 1 && model->steady) {
        const double margin = 1.96 * sqrt(shares[evidence->hot_shard].variance);
        figure.low = figure.value - margin;
        figure.high = figure.value + margin;
    }
    allow_for_luck(&figure, shares, shards, evidence->hot_shard,
                   model->replications > 1 ? model->replications - 1 : all[0]);
    if (model->demand.exact_at_peak) {
        figure.theory = 0;
        for (size_t s = 0; s < shards; s++)
            figure.theory =
                fmax(figure.theory, scale * model->demand.shard_calls[s] / model->demand.calls);
    }
    return sp_clamped(sp_counted(figure), scale);
}

sp_figure sp_measure_hot_share(const sp_question *question)
{
    return hot_share_times(question->evidence, 1);
}

sp_figure sp_measure_drawn_hot_share(const sp_question *question)
{
    return sp_hot_share_quantile(question->evidence, question->parameter);
}

sp_figure sp_measure_imbalance(const sp_question *question)
{
    return hot_share_times(question->evidence, sp_mean_shard_count(question->evidence->model));
}

static double highest_offered_load(const sp_model *model)
{
    double highest = 0;
    for (const sp_shard *shard = model->cluster.shard;
         shard < model->cluster.shard + model->cluster.shards; shard++) {
        for (uint32_t r = 0; r < shard->pool->replicas && shard->pool->workers != SP_UNLIMITED; r++)
            highest =
                fmax(highest, model->demand.machine[shard->first + r].load / shard->pool->workers);
    }
    return highest;
}

static void utilization_by_group(const sp_evidence *evidence, const sp_shard *shard,
                                 uint32_t machine, double *values)
{
    const sp_model *const model = evidence->model;
    const double capacity = shard->pool->workers * model->duration / model->batches;
    for (size_t g = 0; g < evidence->totals->groups; g++)
        values[g] = evidence->totals->work[g * model->cluster.machines + machine] / capacity;
}

static const sp_contender *machine_loads(sp_evidence *evidence)
{
    const sp_cluster *const cluster = &evidence->model->cluster;
    const uint32_t groups = evidence->totals->groups;
    sp_contender *const loads = SP_NEW(&evidence->scratch, sp_contender, cluster->machines);
    double *const values = SP_NEW(&evidence->scratch, double, groups);
    for (const sp_shard *shard = cluster->shard; shard < cluster->shard + cluster->shards;
         shard++) {
        if (shard->pool->workers == SP_UNLIMITED) continue;
        for (uint32_t m = shard->first; m < shard->first + shard->pool->replicas; m++) {
            utilization_by_group(evidence, shard, m, values);
            loads[m] = sp_contender_of(values, groups);
        }
    }
    return loads;
}

sp_figure sp_measure_utilization(const sp_question *question)
{
    sp_evidence *const evidence = question->evidence;
    const sp_model *const model = evidence->model;
    const uint32_t groups = evidence->totals->groups;
    double *const values = SP_NEW(evidence->arena, double, groups);
    utilization_by_group(evidence, &model->cluster.shard[evidence->busiest_shard],
                         evidence->busiest_machine, values);
    sp_figure figure = sp_mean_figure(values, groups);
    allow_for_luck(&figure, machine_loads(evidence), model->cluster.machines,
                   evidence->busiest_machine, groups - 1);
    if (sp_work_has_infinite_variance(model)) figure = sp_without_interval(figure);
    if (model->demand.exact_at_peak)
        figure.theory = highest_offered_load(model) *
                        (sp_time_at_peak(model, 0, model->duration) / model->duration);
    return sp_clamped(figure, INFINITY);
}

sp_figure sp_measure_busiest_shard(const sp_question *question)
{
    return sp_exact_figure(question->evidence->busiest_shard);
}

sp_figure sp_measure_overloaded(const sp_question *question)
{
    return sp_exact_figure(question->evidence->overloaded_shards);
}
