#include "study/evidence.h"

#include "stats/interval.h"

#include <math.h>

static void gather_sets(sp_evidence *evidence)
{
    const uint32_t queries = evidence->model->query_count;
    evidence->sets = SP_NEW(&evidence->scratch, sp_sample_set, queries + 1);
    for (uint32_t i = 0; i <= queries; i++)
        evidence->sets[i] =
            sp_gather_samples(&evidence->scratch, evidence->totals, i, SP_NONE, SP_TIMEOUTS);
}

/* Of one interval, over all replications. */
static double capacity_of(const sp_model *model, uint32_t workers)
{
    return workers * model->duration / model->intervals * model->replications;
}

/* Retries can tip a steady load into a storm at any moment. Bursts pass by themselves. */
static bool load_can_shift(const sp_model *model)
{
    return !model->steady ||
           (model->client.retries && (model->traffic->kind == SP_ARRIVALS_POISSON ||
                                      model->traffic->kind == SP_ARRIVALS_EVEN));
}

/* A twentieth of the run, or half of one of the daily curve's hours. */
static bool is_sustained(const sp_model *model, uint32_t intervals)
{
    return intervals * 20 >= model->intervals ||
           (model->traffic->daily.varies &&
            intervals * model->duration / model->intervals >= SP_HOUR / 2);
}

/* Where the load can shift: whether some sustained stretch of intervals was
 * offered more than its capacity by more than chance explains. */
static bool is_overloaded_for_a_time(const sp_evidence *evidence, uint32_t machine,
                                     uint32_t workers)
{
    static const double deviations = 4.5;
    const sp_model *const model = evidence->model;
    const sp_offer *const offer = &model->demand.machine[machine];
    const double capacity = capacity_of(model, workers);
    /* The variance of a Poisson stream's work is that work times E[S²]/E[S]. */
    const double spread =
        offer->load > 0 ? fmin(offer->square_load / offer->load, 100 * offer->load / offer->calls)
                        : 0;
    double excess = 0;
    double largest = 0;
    uint32_t length = 0;
    bool is_spread = false;
    for (size_t interval = 0; interval < model->intervals; interval++) {
        const double added =
            evidence->totals->counts.work[interval * model->cluster.machines + machine] - capacity;
        excess += added;
        largest = fmax(largest, added);
        length++;
        if (excess <= 0) {
            excess = largest = length = 0;
            is_spread = false;
        }
        /* Replications of a trace repeat its arrivals, so they do not average its noise away. */
        const double chance = deviations * sqrt(length * capacity * spread * model->replications);
        /* One long call is a stall, not a load. */
        is_spread |= excess - largest > chance;
        if (is_spread && is_sustained(model, length) && excess > chance) return true;
    }
    return false;
}

static bool is_overloaded(const sp_evidence *evidence, uint32_t machine, uint32_t workers)
{
    static const double rounding = 1e-9;
    const sp_model *const model = evidence->model;
    if (workers == SP_UNLIMITED) return false;
    if (evidence->utilization[machine] > 1 + rounding) return true;
    if (load_can_shift(model) && is_overloaded_for_a_time(evidence, machine, workers)) return true;
    /* With random arrivals even a load of exactly 1 never settles, whatever one run saw. */
    return model->demand.exact_at_peak && model->traffic->kind != SP_ARRIVALS_EVEN &&
           model->demand.machine[machine].load >= workers * (1 - rounding);
}

/* Keeps the run of intervals with the most excess work, by Kadane's algorithm. */
static void find_worst_stretch(sp_evidence *evidence, uint32_t shard, uint32_t machine)
{
    const sp_model *const model = evidence->model;
    const double capacity = capacity_of(model, model->cluster.shard[shard].pool->workers);
    const double seconds = model->duration / model->intervals / SP_SECOND;
    const double *const work = evidence->totals->counts.work + machine;
    double excess = 0;
    for (uint32_t first = 0, end = 1; end <= model->intervals; end++) {
        excess += work[(size_t)(end - 1) * model->cluster.machines] - capacity;
        if (excess > evidence->overload.excess)
            evidence->overload =
                (sp_overload){first * seconds, end * seconds,
                              1 + excess / ((end - first) * capacity), excess, shard};
        if (excess > 0) continue;
        excess = 0;
        first = end;
    }
}

static bool note_overload(sp_evidence *evidence, uint32_t shard, uint32_t machine)
{
    const sp_model *const model = evidence->model;
    if (!is_overloaded(evidence, machine, model->cluster.shard[shard].pool->workers)) return false;
    if (load_can_shift(model)) find_worst_stretch(evidence, shard, machine);
    return true;
}

/* A lock is a queue too, and the only one where workers are unlimited. */
static bool is_lock_overloaded(const sp_evidence *evidence)
{
    const sp_scenario_spec *const spec = evidence->model->spec;
    const bool is_capped = spec->cluster.max_rate.self.present || spec->client.tenant_limit.present;
    return !evidence->has_queues && !is_capped && evidence->model->demand.lock_load >= 1;
}

uint32_t sp_hour_of_trace(const sp_model *model)
{
    if (model->traffic->kind != SP_ARRIVALS_TRACE) return 0;
    const double hours = model->duration * model->spec->workload.trace.speedup.number / SP_HOUR;
    return hours > 1 ? (uint32_t)fmax(1, round(model->intervals / hours)) : 0;
}

static void note_busiest_hour(sp_evidence *evidence, uint32_t machine, uint32_t workers)
{
    const sp_model *const model = evidence->model;
    const size_t hour = sp_hour_of_trace(model);
    const double *const work = evidence->totals->counts.work + machine;
    if (!hour || workers == SP_UNLIMITED) return;
    const double capacity = (double)hour * capacity_of(model, workers);
    double offered = 0;
    for (size_t i = 0; i < model->intervals; i++) {
        offered += work[i * model->cluster.machines];
        if (i >= hour) offered -= work[(i - hour) * model->cluster.machines];
        evidence->busiest_hour = fmax(evidence->busiest_hour, offered / capacity);
    }
}

static void gather_load(sp_evidence *evidence)
{
    const sp_model *const model = evidence->model;
    const sp_totals *const totals = evidence->totals;
    const sp_cluster *const cluster = &model->cluster;
    double *const utilization = SP_NEW(&evidence->scratch, double, cluster->machines);
    double *const calls = SP_NEW(&evidence->scratch, double, cluster->shards);
    evidence->utilization = utilization;
    evidence->shard_calls = calls;
    for (size_t g = 0; g < totals->groups; g++)
        for (size_t m = 0; m < cluster->machines; m++)
            utilization[m] += totals->work[g * cluster->machines + m];
    for (size_t r = 0; r < model->replications; r++)
        for (size_t s = 0; s < cluster->shards; s++)
            calls[s] += totals->shard_calls[r * cluster->shards + s];
    for (uint32_t s = 0; s < cluster->shards; s++) {
        const sp_shard *const shard = &cluster->shard[s];
        const uint32_t workers = shard->pool->workers;
        bool overloaded = false;
        if (calls[s] > calls[evidence->hot_shard]) evidence->hot_shard = s;
        for (uint32_t m = shard->first; m < shard->first + shard->pool->replicas; m++) {
            utilization[m] =
                workers == SP_UNLIMITED
                    ? NAN
                    : utilization[m] / (workers * model->duration * model->replications);
            overloaded |= note_overload(evidence, s, m);
            note_busiest_hour(evidence, m, workers);
            if (workers == SP_UNLIMITED ||
                (evidence->has_queues && utilization[m] <= utilization[evidence->busiest_machine]))
                continue;
            evidence->has_queues = true;
            evidence->busiest_machine = m;
            evidence->busiest_shard = s;
        }
        evidence->overloaded_shards += overloaded;
    }
    if ((totals->counts.saturated || is_lock_overloaded(evidence)) && !evidence->overloaded_shards)
        evidence->overloaded_shards = 1;
}

void sp_evidence_gather(sp_evidence *evidence, const sp_totals *totals, const sp_outages *outages,
                        sp_arena *arena)
{
    const sp_model *const model = totals->model;
    *evidence = (sp_evidence){.model = model, .totals = totals, .outages = outages, .arena = arena};
    if (!model->main.key)
        evidence->blast_radius = sp_count_blast_radius(&model->main.placement, &model->main.layout);
    gather_sets(evidence);
    gather_load(evidence);
    sp_draw_hot_shares(evidence);
}

sp_figure sp_no_figure(void)
{
    return (sp_figure){.value = NAN, .low = NAN, .high = NAN, .theory = NAN, .applies = true};
}

sp_figure sp_exact_figure(double value)
{
    sp_figure figure = sp_no_figure();
    figure.value = value;
    figure.exact = true;
    return figure;
}

static sp_figure with_margin(double value, double margin, const double *groups, uint32_t count)
{
    return (sp_figure){.value = value,
                       .low = value - margin,
                       .high = value + margin,
                       .theory = NAN,
                       .applies = true,
                       .group_count = count,
                       .groups = groups};
}

sp_figure sp_mean_figure(const double *groups, uint32_t count)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) sum += groups[i];
    return with_margin(sum / count, sp_mean_margin(groups, count), groups, count);
}

sp_figure sp_ratio_figure(sp_evidence *evidence, const double *tops, const double *bottoms,
                          uint32_t count)
{
    double *const groups = SP_NEW(evidence->arena, double, count);
    double top = 0;
    double bottom = 0;
    for (uint32_t i = 0; i < count; i++) {
        top += tops[i];
        bottom += bottoms[i];
        groups[i] = tops[i] / bottoms[i];
    }
    return with_margin(top / bottom, sp_ratio_margin(tops, bottoms, count), groups, count);
}

sp_figure sp_clamped(sp_figure figure, double most)
{
    if (figure.low < 0) figure.low = 0;
    if (figure.high > most) figure.high = most;
    return figure;
}

sp_figure sp_without_interval(sp_figure figure)
{
    figure.low = figure.high = NAN;
    figure.group_count = 0;
    return figure;
}

sp_figure sp_counted(sp_figure figure)
{
    if (figure.high - figure.low <= 1e-12 * figure.value) {
        figure.low = figure.high = NAN;
        figure.exact = true;
    }
    return sp_clamped(figure, INFINITY);
}
