#include "sim/tally.h"

#include "model/legs.h"

#include <stdlib.h>

sp_tally *sp_tally_new(const sp_model *model, atomic_uint_least64_t *progress)
{
    sp_tally *const tally = SP_ALLOCATE(sp_tally, 1);
    const size_t cells = (size_t)model->batches * model->query_count;
    const size_t intervals = model->intervals;
    tally->model = model;
    tally->progress = progress;
    tally->cells = SP_NEW(&tally->arena, sp_cell_tally, cells);
    uint64_t *const bins = SP_NEW(&tally->arena, uint64_t, 2 * cells * SP_FINE_BINS);
    for (size_t i = 0; i < cells; i++) {
        tally->cells[i].answered = bins + 2 * i * SP_FINE_BINS;
        tally->cells[i].calls = bins + (2 * i + 1) * SP_FINE_BINS;
    }
    tally->first_cell = SP_NEW(&tally->arena, uint32_t, intervals);
    for (uint32_t i = 0; i < model->intervals; i++)
        tally->first_cell[i] = i * model->batches / model->intervals * model->query_count;

    sp_counts *const counts = &tally->counts;
    sp_arena *const arena = &counts->arena;
    counts->shard_bins = SP_NEW(arena, uint64_t, (size_t)SP_COARSE_BINS * model->cluster.shards);
    counts->tenant_bins = SP_NEW(arena, uint64_t, (size_t)SP_COARSE_BINS * SP_TENANT_ROWS);
    counts->interval_bins = SP_NEW(arena, uint64_t, intervals * SP_COARSE_BINS);
    counts->interval_failed = SP_NEW(arena, uint64_t, intervals);
    counts->goodput = SP_NEW(arena, uint64_t, intervals * model->query_count);
    counts->work = SP_NEW(arena, double, intervals * model->cluster.machines);
    counts->tenants = SP_NEW(arena, sp_tenant_tally, model->traffic->tenants->count);
    counts->tenant_failed = SP_NEW(arena, uint64_t, model->traffic->tenants->count);
    return tally;
}

void sp_tally_free(sp_tally *tally)
{
    sp_arena_free(&tally->counts.arena);
    sp_arena_free(&tally->arena);
    free(tally);
}

double sp_replication_bytes(const sp_model *model)
{
    const sp_cluster *const cluster = &model->cluster;
    double words = 2.0 * model->batches * model->query_count * SP_FINE_BINS +
                   3.0 * model->traffic->tenants->count;
    for (const sp_shard *shard = cluster->shard; shard < cluster->shard + cluster->shards; shard++)
        words += SP_COARSE_BINS +
                 shard->pool->replicas * (8.0 + shard->pool->workers + model->intervals);
    return 8 * words;
}

static void count_calls(void *context, const sp_call *calls, size_t count)
{
    sp_tally *const tally = context;
    const sp_cell_tally *const cells = tally->cells;
    uint64_t *const shard_bins = tally->counts.shard_bins;
    const size_t shards = tally->model->cluster.shards;
    for (const sp_call *call = calls; call < calls + count; call++) {
        if (call->kind == SP_FOLLOWER_COPY) continue;
        const size_t bin = sp_fine_bin(call->latency);
        cells[call->cell].calls[bin]++;
        shard_bins[(bin >> SP_COARSE_SHIFT) * shards + call->shard]++;
    }
    atomic_fetch_add_explicit(tally->progress, count, memory_order_relaxed);
}

static void count_answers(void *context, const sp_answer *answers, size_t count)
{
    sp_tally *const tally = context;
    const sp_counts counts = tally->counts;
    const double duration = tally->model->duration;
    const size_t queries = tally->model->query_count;
    const int32_t last = (int32_t)tally->model->intervals - 1;
    /* Nudged, so that a time on the very edge of an interval falls into it despite rounding. */
    const double per_time = tally->model->intervals / duration * (1 + 0x1p-50);
    for (const sp_answer *answer = answers; answer < answers + count; answer++) {
        const bool answered = answer->outcome == SP_ANSWERED;
        if (answered && answer->end >= 0 && answer->end < duration) {
            const int32_t at = (int32_t)(answer->end * per_time);
            counts.goodput[(size_t)(at < last ? at : last) * queries + answer->query]++;
        }
        if (SP_RARELY(answer->arrival < 0 || answer->arrival >= duration)) continue;
        const int32_t at = (int32_t)(answer->arrival * per_time);
        const size_t interval = (size_t)(at < last ? at : last);
        sp_cell_tally *const cell = &tally->cells[tally->first_cell[interval] + answer->query];
        cell->shards += answer->shards;
        if (SP_RARELY(!answered)) {
            cell->failed++;
            counts.interval_failed[interval]++;
            counts.tenant_failed[answer->tenant]++;
            tally->counts.saturated |= answer->outcome == SP_DROPPED;
            continue;
        }
        const double latency = answer->end - answer->arrival;
        const size_t bin = sp_fine_bin((float)latency);
        const size_t row =
            answer->tenant < SP_WATCHED_TENANTS ? answer->tenant : SP_WATCHED_TENANTS;
        cell->answered[bin]++;
        cell->latency += latency;
        counts.interval_bins[interval * SP_COARSE_BINS + (bin >> SP_COARSE_SHIFT)]++;
        counts.tenant_bins[(bin >> SP_COARSE_SHIFT) * SP_TENANT_ROWS + row]++;
        counts.tenants[answer->tenant].latency += latency;
        counts.tenants[answer->tenant].answered++;
    }
}

static void count_work(void *context, uint32_t interval, const double *by_machine)
{
    const sp_tally *const tally = context;
    const size_t machines = tally->model->cluster.machines;
    memcpy(tally->counts.work + interval * machines, by_machine, machines * sizeof *by_machine);
}

sp_sink sp_tally_sink(sp_tally *tally)
{
    return (sp_sink){tally, count_calls, count_answers, count_work};
}
