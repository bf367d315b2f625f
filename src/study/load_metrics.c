/* Metrics of where the load falls. */
#include "study/metrics.h"

#include <math.h>

sp_figure sp_measure_hot_shard(const sp_question *question)
{
    const sp_evidence *const evidence = question->evidence;
    return sp_exact_figure(
        evidence->shard_calls[evidence->hot_shard] > 0 ? (double)evidence->hot_shard : NAN);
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
    if (model->replications == 1 && model->steady) {
        /* Requests pick their shards independently, so the count is at most binomial. */
        const double calls_together = fmax(1, all[0] / evidence->sets->pooled.shards);
        const double margin =
            1.96 * sqrt(figure.value * (scale - figure.value) * calls_together / all[0]);
        figure.low = figure.value - margin;
        figure.high = figure.value + margin;
    }
    if (model->demand.exact) {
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

sp_figure sp_measure_imbalance(const sp_question *question)
{
    return hot_share_times(question->evidence, question->evidence->model->cluster.shards);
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

sp_figure sp_measure_utilization(const sp_question *question)
{
    const sp_evidence *const evidence = question->evidence;
    const sp_model *const model = evidence->model;
    const uint32_t groups = evidence->totals->groups;
    const double capacity = model->cluster.shard[evidence->busiest_shard].pool->workers *
                            model->duration / model->batches;
    double *const values = SP_NEW(evidence->arena, double, groups);
    for (size_t g = 0; g < groups; g++)
        values[g] =
            evidence->totals->work[g * model->cluster.machines + evidence->busiest_machine] /
            capacity;
    sp_figure figure = sp_clamped(sp_mean_figure(values, groups), INFINITY);
    if (model->demand.exact) figure.theory = highest_offered_load(model);
    return figure;
}

sp_figure sp_measure_busiest_shard(const sp_question *question)
{
    return sp_exact_figure(question->evidence->busiest_shard);
}

sp_figure sp_measure_overloaded(const sp_question *question)
{
    return sp_exact_figure(question->evidence->overloaded_shards);
}
