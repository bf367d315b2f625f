/* Metrics of what goes down, and with whom. */
#include "stats/interval.h"
#include "study/metrics.h"
#include "theory/chance.h"

#include <math.h>

static sp_figure as_bound(sp_figure figure, double most)
{
    figure.value = figure.high = fmin(1, most);
    figure.low = 0;
    figure.note = SP_NOTE_BOUND;
    figure.group_count = 0;
    return figure;
}

/* The share lost. With few outages seen it is an upper bound: as many more as chance allows, each
 * failing every request for as long as the slowest repair takes. Outages too rare for the horizon
 * widen the interval, and make it a bound too if they could add over a tenth. */
static sp_figure loss_figure(sp_evidence *evidence, const sp_loss *loss)
{
    const sp_failures *const failures = &evidence->model->failures;
    double *const batches = SP_NEW(evidence->arena, double, SP_OUTAGE_BATCHES);
    memcpy(batches, loss->batches, sizeof loss->batches);
    sp_figure figure = sp_mean_figure(batches, SP_OUTAGE_BATCHES);
    double longest = 0;
    for (int kind = 0; kind < SP_PART_KINDS; kind++)
        if (failures->parts[kind].count) longest = fmax(longest, failures->parts[kind].repair);
    if (longest == 0) {
        figure = sp_exact_figure(0);
    } else if (loss->outages < SP_FEW_OUTAGES) {
        const double more = sp_poisson_upper(loss->outages) - loss->outages;
        figure =
            as_bound(figure, figure.value + fmax(more * longest / failures->horizon, loss->unseen));
    } else {
        figure.high += loss->unseen;
        if (loss->unseen > figure.value / 10) figure = as_bound(figure, figure.high);
    }
    figure.theory = loss->product;
    return sp_clamped(figure, 1);
}

/* offset + scale * figure */
static sp_figure rescaled(sp_evidence *evidence, sp_figure figure, double offset, double scale)
{
    double *const groups = SP_NEW(evidence->arena, double, figure.group_count);
    for (uint32_t g = 0; g < figure.group_count; g++) groups[g] = offset + scale * figure.groups[g];
    const double low = offset + scale * (scale < 0 ? figure.high : figure.low);
    figure.high = offset + scale * (scale < 0 ? figure.low : figure.high);
    figure.low = low;
    figure.value = offset + scale * figure.value;
    figure.theory = offset + scale * figure.theory;
    figure.groups = groups;
    return figure;
}

static sp_loss loss_of_set(const sp_question *question)
{
    const sp_sample_set *const set = question->set;
    const sp_evidence *const evidence = question->evidence;
    if (question->query) return evidence->outages->queries[set->first_query];
    sp_loss mix = {0};
    for (uint32_t q = set->first_query; q < set->end_query; q++) {
        const sp_loss *const loss = &evidence->outages->queries[q];
        const double share = evidence->model->queries[q].share;
        for (int b = 0; b < SP_OUTAGE_BATCHES; b++) mix.batches[b] += share * loss->batches[b];
        mix.unseen += share * loss->unseen;
        if (share == 0) continue;
        mix.product += share * loss->product;
        mix.outages = fmax(mix.outages, loss->outages);
    }
    return mix;
}

sp_figure sp_availability_figure(sp_evidence *evidence, const sp_loss *loss)
{
    return rescaled(evidence, loss_figure(evidence, loss), 1, -1);
}

sp_figure sp_measure_availability(const sp_question *question)
{
    const sp_loss loss = loss_of_set(question);
    return sp_availability_figure(question->evidence, &loss);
}

sp_figure sp_measure_downtime(const sp_question *question)
{
    const sp_loss loss = loss_of_set(question);
    return rescaled(question->evidence, loss_figure(question->evidence, &loss), 0,
                    SP_YEAR / SP_HOUR);
}

/* Theory: another tenant's shards, drawn uniformly, share more than `spare` with this one's. */
static sp_figure blast_figure(const sp_model *model, double counted, double margin, uint32_t spare)
{
    sp_figure figure = sp_exact_figure(counted);
    if (margin > 0) {
        figure.exact = false;
        figure.low = fmax(0, counted - margin);
        figure.high = fmin(1, counted + margin);
    }
    const sp_placement *const placement = &model->main.placement;
    figure.theory =
        sp_overlap_above(placement->holder_count, placement->width, placement->width, spare);
    return figure;
}

sp_figure sp_measure_blast_radius(const sp_question *question)
{
    const sp_evidence *const evidence = question->evidence;
    return blast_figure(evidence->model, evidence->blast_radius.whole,
                        evidence->blast_radius.whole_margin,
                        evidence->model->main.placement.width - 1);
}

sp_figure sp_measure_partial_blast_radius(const sp_question *question)
{
    const sp_blast_radius *const radius = &question->evidence->blast_radius;
    return blast_figure(question->evidence->model, radius->partial, radius->partial_margin, 0);
}
