/* Metrics that count requests. */
#include "stats/interval.h"
#include "study/metrics.h"

#include <math.h>

typedef double (*cell_reader)(const sp_cell *cell);

static double calls_of(const sp_cell *cell)
{
    return cell->calls.total + cell->lost_calls;
}

static double needed_calls_of(const sp_cell *cell)
{
    return calls_of(cell) - cell->extra_calls;
}

static double goodput_of(const sp_cell *cell)
{
    return cell->goodput;
}

static double failed_of(const sp_cell *cell)
{
    return cell->errors;
}

static double shards_of(const sp_cell *cell)
{
    return cell->shards;
}

static double *by_group(const sp_question *question, cell_reader read, double scale)
{
    const uint32_t groups = question->evidence->totals->groups;
    double *const values = SP_NEW(question->evidence->arena, double, groups);
    for (uint32_t g = 0; g < groups; g++) values[g] = read(&question->set->groups[g]) * scale;
    return values;
}

static sp_figure per_replication(const sp_question *question, cell_reader read, double scale)
{
    const sp_evidence *const evidence = question->evidence;
    return sp_counted(sp_mean_figure(by_group(question, read, scale * evidence->model->batches),
                                     evidence->totals->groups));
}

static sp_figure ratio(const sp_question *question, cell_reader top, cell_reader bottom)
{
    return sp_ratio_figure(question->evidence, by_group(question, top, 1),
                           by_group(question, bottom, 1), question->evidence->totals->groups);
}

sp_figure sp_measure_requests(const sp_question *question)
{
    return per_replication(question, sp_cell_requests, 1);
}

sp_figure sp_measure_calls(const sp_question *question)
{
    return per_replication(question, calls_of, 1);
}

sp_figure sp_measure_throughput(const sp_question *question)
{
    const sp_slice time = sp_slice_during(question->evidence->model, question->during);
    return per_replication(question, goodput_of, SP_SECOND / (time.until - time.from));
}

sp_figure sp_measure_error_rate(const sp_question *question)
{
    sp_figure figure = sp_clamped(ratio(question, failed_of, sp_cell_requests), 1);
    const sp_model *const model = question->evidence->model;
    if (figure.value == 0 && !model->can_fail && !model->spec->client.timeout.present)
        return sp_exact_figure(0);
    /* None seen does not show that there are none. */
    if (figure.value == 0 && !isnan(figure.high))
        figure.high = fmin(1, sp_poisson_upper(0) / sp_cell_requests(&question->set->pooled));
    if (question->evidence->totals->counts.saturated) figure.note = SP_NOTE_OVERLOADED;
    return figure;
}

sp_figure sp_measure_fanout(const sp_question *question)
{
    return sp_counted(ratio(question, shards_of, sp_cell_requests));
}

sp_figure sp_measure_amplification(const sp_question *question)
{
    return sp_counted(ratio(question, calls_of, needed_calls_of));
}
