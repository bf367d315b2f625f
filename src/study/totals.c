#include "study/totals.h"

#include <stdlib.h>

sp_totals *sp_totals_new(const sp_model *model)
{
    sp_totals *const totals = SP_ALLOCATE(sp_totals, 1);
    const size_t groups = (size_t)model->replications * model->batches;
    totals->model = model;
    totals->groups = (uint32_t)groups;
    totals->cells = SP_NEW(&totals->arena, sp_cell, groups * model->query_count);
    totals->work = SP_NEW(&totals->arena, double, groups * model->cluster.machines);
    totals->shard_calls =
        SP_NEW(&totals->arena, double, (size_t)model->replications * model->cluster.shards);
    totals->first_call_bin = totals->first_answer_bin = SP_FINE_BINS;
    return totals;
}

void sp_totals_free(sp_totals *totals)
{
    if (!totals) return;
    sp_arena_free(&totals->counts.arena);
    sp_arena_free(&totals->arena);
    free(totals);
}

double sp_totals_bytes(const sp_model *model)
{
    enum { USUAL_BINS = 6000 };
    const double each_group =
        2.0 * model->cluster.machines + (double)USUAL_BINS * model->query_count;
    return 8 * each_group * model->replications * model->batches + sp_replication_bytes(model);
}

static sp_histogram keep(sp_arena *arena, const uint64_t *bins, uint32_t *first, uint32_t *end)
{
    const sp_histogram seen = sp_histogram_view(bins, 1, 0, SP_FINE_BINS, 0);
    if (seen.total > 0 && seen.first < *first) *first = seen.first;
    if (seen.end > *end) *end = seen.end;
    return sp_histogram_sum(arena, &seen, 1);
}

static void add_groups(sp_totals *totals, const sp_tally *tally)
{
    const sp_model *const model = totals->model;
    const size_t queries = model->query_count;
    const size_t machines = model->cluster.machines;
    const size_t first_group = (size_t)totals->replications_added * model->batches;
    sp_cell *const cells = totals->cells + first_group * queries;
    for (size_t i = 0; i < model->batches * queries; i++) {
        const sp_cell_tally *const from = &tally->cells[i];
        cells[i] = (sp_cell){
            .answered = keep(&totals->arena, from->answered, &totals->first_answer_bin,
                             &totals->end_answer_bin),
            .calls =
                keep(&totals->arena, from->calls, &totals->first_call_bin, &totals->end_call_bin),
            .latency = from->latency,
            .shards = (double)from->shards,
            .failed = (double)from->failed,
        };
    }
    for (size_t interval = 0; interval < model->intervals; interval++) {
        const size_t batch = interval * model->batches / model->intervals;
        for (size_t q = 0; q < queries; q++)
            cells[batch * queries + q].goodput +=
                (double)tally->counts.goodput[interval * queries + q];
        for (size_t m = 0; m < machines; m++)
            totals->work[(first_group + batch) * machines + m] +=
                tally->counts.work[interval * machines + m];
    }
}

/* Zeros are passed over, so that pages which nothing reached stay untouched. */
static void add_counts(uint64_t *sum, const uint64_t *part, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        if (part[i]) sum[i] += part[i];
}

static size_t coarse_end(uint32_t fine_end)
{
    return (fine_end + (1U << SP_COARSE_SHIFT) - 1) >> SP_COARSE_SHIFT;
}

static void pool_counts(sp_totals *totals, const sp_counts *part)
{
    const sp_model *const model = totals->model;
    sp_counts *const sum = &totals->counts;
    const size_t shards = model->cluster.shards;
    const size_t tenants = model->traffic->tenants->count;
    const size_t first = totals->first_answer_bin >> SP_COARSE_SHIFT;
    const size_t end = coarse_end(totals->end_answer_bin);
    add_counts(sum->shard_bins, part->shard_bins,
               (totals->first_call_bin >> SP_COARSE_SHIFT) * shards,
               coarse_end(totals->end_call_bin) * shards);
    add_counts(sum->tenant_bins, part->tenant_bins, first * SP_TENANT_ROWS, end * SP_TENANT_ROWS);
    for (size_t i = 0; i < model->intervals; i++)
        add_counts(sum->interval_bins, part->interval_bins, i * SP_COARSE_BINS + first,
                   i * SP_COARSE_BINS + end);
    add_counts(sum->interval_failed, part->interval_failed, 0, model->intervals);
    add_counts(sum->goodput, part->goodput, 0, (size_t)model->intervals * model->query_count);
    add_counts(sum->tenant_failed, part->tenant_failed, 0, tenants);
    for (size_t i = 0; i < (size_t)model->intervals * model->cluster.machines; i++)
        sum->work[i] += part->work[i];
    for (size_t i = 0; i < tenants; i++) {
        if (!part->tenants[i].answered) continue;
        sum->tenants[i].latency += part->tenants[i].latency;
        sum->tenants[i].answered += part->tenants[i].answered;
    }
    sum->saturated |= part->saturated;
}

void sp_totals_add(sp_totals *totals, sp_tally *tally)
{
    add_groups(totals, tally);
    const size_t shards = totals->model->cluster.shards;
    double *const shard_calls = totals->shard_calls + totals->replications_added * shards;
    for (size_t bin = totals->first_call_bin >> SP_COARSE_SHIFT;
         bin < coarse_end(totals->end_call_bin); bin++)
        for (size_t s = 0; s < shards; s++)
            shard_calls[s] += (double)(int64_t)tally->counts.shard_bins[bin * shards + s];
    if (totals->replications_added++) {
        pool_counts(totals, &tally->counts);
    } else {
        totals->counts = tally->counts;
        tally->counts.arena = (sp_arena){0};
    }
    sp_tally_free(tally);
}

sp_cell sp_cell_sum(sp_arena *arena, const sp_cell *cells, size_t count, size_t stride)
{
    if (count == 1) return *cells;
    sp_histogram *const answered = SP_NEW(arena, sp_histogram, count);
    sp_histogram *const calls = SP_NEW(arena, sp_histogram, count);
    sp_cell sum = {0};
    for (size_t i = 0; i < count; i++) {
        const sp_cell *const cell = &cells[i * stride];
        answered[i] = cell->answered;
        calls[i] = cell->calls;
        sum.latency += cell->latency;
        sum.shards += cell->shards;
        sum.failed += cell->failed;
        sum.goodput += cell->goodput;
    }
    sum.answered = sp_histogram_sum(arena, answered, count);
    sum.calls = sp_histogram_sum(arena, calls, count);
    return sum;
}

double sp_cell_requests(const sp_cell *cell)
{
    return cell->answered.total + cell->failed;
}
