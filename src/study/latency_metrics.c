/* Metrics of latency. Percentiles come from pooled samples, never from averages of percentiles. */
#include "stats/interval.h"
#include "study/metrics.h"
#include "study/textbook.h"

#include <math.h>

enum { FEW_SAMPLES = 10 };
static const double slow_fraction = 0.99;

static double samples_in(const sp_cell *cell, bool strict)
{
    return strict ? sp_cell_requests(cell) : cell->answered.total;
}

/* A difference of two clock readings has about seven good digits. */
static double without_clock_noise(double time)
{
    if (time <= 0) return 0;
    const double scale = pow(10, 6 - floor(log10(time)));
    return round(time * scale) / scale;
}

static double mass_of_bin(const sp_histogram *times, double bin)
{
    return sp_histogram_below(times, bin + 1) - sp_histogram_below(times, bin);
}

static double bin_of_rank(const sp_histogram *times, double rank)
{
    return floor(sp_histogram_position(times, rank) - 1e-9);
}

/* A tie is a bin that dwarfs both its neighbours. */
static bool is_tie(const sp_histogram *times, double bin)
{
    const double mass = mass_of_bin(times, bin);
    const double neighbours = fmax(mass_of_bin(times, bin - 1), mass_of_bin(times, bin + 1));
    return mass > 0.001 * times->total && mass > 4 * neighbours + 8;
}

/* The time of sample number `rank`. Where all share a bin, as constant times do, their mean is
 * nearer the truth than any point in it. */
static double time_of_rank(const sp_cell *cell, double rank)
{
    const sp_histogram *const times = &cell->answered;
    if (rank > times->total || times->total == 0) return INFINITY;
    if (times->end == times->first + 1) return without_clock_noise(cell->latency / times->total);
    return sp_histogram_time(times, sp_histogram_position(times, rank));
}

/* An end of an interval. A tie may lie anywhere in its bin, so the interval takes in all of it. */
static double bound_at_rank(const sp_cell *cell, double rank, bool upper)
{
    const sp_histogram *const times = &cell->answered;
    const double bin = bin_of_rank(times, rank);
    if (rank > times->total || times->end == times->first + 1 || !is_tie(times, bin))
        return time_of_rank(cell, rank);
    return sp_histogram_time(times, bin + upper);
}

double sp_cell_quantile(const sp_cell *cell, double fraction)
{
    return cell->answered.total > 0 ? time_of_rank(cell, fraction * cell->answered.total) : NAN;
}

static sp_figure without_samples(void)
{
    sp_figure figure = sp_no_figure();
    figure.note = SP_NOTE_FEW_SAMPLES;
    return figure;
}

sp_figure sp_measure_mean(const sp_question *question)
{
    sp_evidence *const evidence = question->evidence;
    const sp_sample_set *const set = question->set;
    const uint32_t groups = evidence->totals->groups;
    if (question->strict && set->pooled.failed > 0) return sp_exact_figure(INFINITY);
    if (set->pooled.answered.total == 0) return without_samples();
    double *const sums = SP_NEW(&evidence->scratch, double, groups);
    double *const counts = SP_NEW(&evidence->scratch, double, groups);
    for (uint32_t g = 0; g < groups; g++) {
        sums[g] = set->groups[g].latency;
        counts[g] = set->groups[g].answered.total;
    }
    sp_figure figure = sp_clamped(sp_ratio_figure(evidence, sums, counts, groups), INFINITY);
    if (set->pooled.answered.total < FEW_SAMPLES) figure.note = SP_NOTE_FEW_SAMPLES;
    if (figure.note || sp_has_infinite_variance(evidence->model))
        figure = sp_without_interval(figure);
    figure.theory = sp_textbook_mean(evidence->model, set->first_query, set->end_query);
    return figure;
}

/* Each group's share of samples below the pooled percentile is an ordinary mean, however its
 * samples hang together. Its Student interval is mapped back through the pooled histogram. */
sp_figure sp_measure_percentile(const sp_question *question)
{
    sp_evidence *const evidence = question->evidence;
    const sp_sample_set *const set = question->set;
    const uint32_t groups = evidence->totals->groups;
    const double fraction = question->parameter;
    const double samples = samples_in(&set->pooled, question->strict);
    if (samples == 0) return without_samples();
    const double position = sp_histogram_position(&set->pooled.answered, fraction * samples);
    double *const below = SP_NEW(&evidence->scratch, double, groups);
    double *const counts = SP_NEW(&evidence->scratch, double, groups);
    double *const values = SP_NEW(evidence->arena, double, groups);
    for (uint32_t g = 0; g < groups; g++) {
        below[g] = sp_histogram_below(&set->groups[g].answered, position);
        counts[g] = samples_in(&set->groups[g], question->strict);
        values[g] = time_of_rank(&set->groups[g], fraction * counts[g]);
    }
    sp_figure figure = sp_no_figure();
    figure.value = time_of_rank(&set->pooled, fraction * samples);
    figure.groups = values;
    figure.group_count = groups;
    double margin = sp_ratio_margin(below, counts, groups);
    if (samples * (1 - fraction) < FEW_SAMPLES) {
        /* So few agree by chance. Independent samples would be at least this unsure. */
        const double least = 2 * sqrt(fraction * (1 - fraction) / samples);
        if (margin < least) margin = least;
        figure.note = SP_NOTE_FEW_SAMPLES;
    }
    if (!isnan(margin)) {
        figure.low = fraction > margin
                         ? bound_at_rank(&set->pooled, (fraction - margin) * samples, false)
                         : 0;
        figure.high = bound_at_rank(&set->pooled, (fraction + margin) * samples, true);
        if (fraction + margin > 1) figure.note = SP_NOTE_FEW_SAMPLES;
    }
    if (!question->strict)
        figure.theory =
            sp_textbook_quantile(evidence->model, set->first_query, set->end_query, fraction);
    return figure;
}

/* Whether the calls' p99 parts slow requests from others. It does not on a tie; nor on a jump, a
 * gap within sampling error of it; nor if the requests crowd into its bin with too few below for
 * each group to tell how they lie inside, which is a tie at the histogram's resolution. Nor
 * past the timeout, where a request stops waiting for its slow call. */
static bool has_clear_threshold(const sp_cell *cell, uint32_t groups, double timeout)
{
    const sp_histogram *const calls = &cell->calls;
    const sp_histogram *const requests = &cell->answered;
    const double bin = bin_of_rank(calls, slow_fraction * calls->total);
    if (is_tie(calls, bin) || sp_histogram_time(calls, bin + 1) > timeout) return false;
    if (mass_of_bin(requests, bin) > 0.01 * requests->total + 8 &&
        sp_histogram_below(requests, bin) < FEW_SAMPLES * groups)
        return false;
    const double error = fmin(3 * sqrt(slow_fraction * (1 - slow_fraction) / calls->total), 0.002);
    return sp_histogram_quantile(calls, slow_fraction + error) <
           3 * sp_histogram_quantile(calls, slow_fraction - error);
}

/* Within the threshold's bin, the share of requests below is taken as a power of the share of
 * calls below, which holds for the slowest of any number. */
static double slow_requests(const sp_cell *cell)
{
    const sp_histogram *const calls = &cell->calls;
    const sp_histogram *const requests = &cell->answered;
    if (requests->total == 0 || calls->total == 0) return 0;
    const double position = sp_histogram_position(calls, slow_fraction * calls->total);
    const double bin = bin_of_rank(calls, slow_fraction * calls->total);
    const double calls_before = sp_histogram_below(calls, bin);
    const double before = sp_histogram_below(requests, bin);
    if (before == 0 || calls_before == 0)
        return requests->total - sp_histogram_below(requests, position);
    const double part = log(slow_fraction * calls->total / calls_before) /
                        log(sp_histogram_below(calls, bin + 1) / calls_before);
    return requests->total - before * pow(sp_histogram_below(requests, bin + 1) / before, part);
}

sp_figure sp_measure_slow_share(const sp_question *question)
{
    sp_evidence *const evidence = question->evidence;
    const sp_sample_set *const set = question->set;
    const uint32_t groups = evidence->totals->groups;
    double *const slow = SP_NEW(&evidence->scratch, double, groups);
    double *const counts = SP_NEW(&evidence->scratch, double, groups);
    double pooled_slow = 0;
    bool clear = set->pooled.answered.total > 0;
    for (uint32_t q = set->first_query; q < set->end_query; q++) {
        const sp_sample_set *const query = &evidence->sets[q + 1];
        if (query->pooled.calls.total == 0) continue;
        clear &= has_clear_threshold(&query->pooled, groups, evidence->model->client.timeout);
        pooled_slow += slow_requests(&query->pooled);
        for (uint32_t g = 0; g < groups; g++) {
            slow[g] += slow_requests(&query->groups[g]);
            counts[g] += query->groups[g].answered.total;
        }
    }
    sp_figure figure = sp_no_figure();
    if (clear) {
        figure = sp_ratio_figure(evidence, slow, counts, groups);
        const double margin = figure.high - figure.value;
        figure.value = pooled_slow / set->pooled.answered.total;
        figure.low = figure.value - margin;
        figure.high = figure.value + margin;
    }
    if (set->pooled.calls.total * (1 - slow_fraction) < FEW_SAMPLES)
        figure.note = SP_NOTE_FEW_SAMPLES;
    if (evidence->overloaded_shards) figure.note = SP_NOTE_OVERLOADED;
    figure.theory = sp_textbook_slow_share(evidence->model, set->first_query, set->end_query,
                                           1 - slow_fraction);
    return sp_clamped(figure, 1);
}
