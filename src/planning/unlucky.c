/* A placement to simulate in place of the seed's. A draw gives only each shard's load, so the keys
 * are dealt again, largest first, each to the shard that is furthest below what it drew. */
#include "planning/planner.h"

typedef struct room {
    double left;
    uint32_t shard;
} room;

/* The heap has the most room first. */
static void sink(room *heap, uint32_t count, uint32_t at)
{
    const room moved = heap[at];
    for (uint32_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].left > heap[child].left;
        if (heap[child].left <= moved.left) break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

static void rise(room *heap, uint32_t at)
{
    const room moved = heap[at];
    for (; at && heap[(at - 1) / 2].left < moved.left; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = moved;
}

static room *heap_of(sp_arena *arena, const sp_placement *placement, const double *load,
                     const double *less)
{
    room *const heap = SP_NEW(arena, room, placement->general_count);
    for (uint32_t i = 0; i < placement->general_count; i++) {
        const uint32_t shard = placement->general[i];
        heap[i] = (room){load[shard] - (less ? less[shard] : 0), shard};
        rise(heap, i);
    }
    return heap;
}

/* Gives `weight` to the `wanted` shards with the most room, passing over the one named. */
static void take(room *heap, uint32_t count, double weight, uint32_t passed_over, uint32_t wanted,
                 uint32_t *shards)
{
    uint32_t in_heap = count;
    for (uint32_t taken = 0; taken < wanted;) {
        room top = heap[0];
        if (top.shard != passed_over) {
            shards[taken++] = top.shard;
            top.left -= weight;
        }
        heap[0] = heap[--in_heap];
        sink(heap, in_heap, 0);
        heap[in_heap] = top;
    }
    for (; in_heap < count; in_heap++) rise(heap, in_heap);
}

static const uint32_t *deal_to_match(sp_arena *arena, const sp_dataset *table, sp_key_load load)
{
    const sp_placement *const placement = &table->placement;
    const sp_population *const keys = table->layout.keys;
    const size_t entries = ((size_t)keys->count + placement->new_keys) * placement->width;
    uint32_t *const shards = SP_NEW(arena, uint32_t, entries);
    memcpy(shards, placement->shards, entries * sizeof *shards);
    room *const primaries = heap_of(arena, placement, load.primary, NULL);
    room *const others = heap_of(arena, placement, load.member, load.primary);
    for (uint32_t rank = 0; rank < keys->count; rank++) {
        if (sp_has_own_home(placement, rank)) continue;
        uint32_t *const entry = &shards[(size_t)rank * placement->width];
        take(primaries, placement->general_count, keys->share[rank], SP_NONE, 1, entry);
        take(others, placement->general_count, keys->share[rank], *entry, placement->width - 1,
             entry + 1);
    }
    return shards;
}

const sp_redrawn *sp_unlucky_placement(sp_arena *arena, const sp_model *model)
{
    const sp_cluster *const cluster = &model->cluster;
    if (!model->main.layout.keys->generated) return NULL;
    double *const weights = SP_NEW(arena, double, cluster->shards);
    for (uint32_t s = 0; s < cluster->shards; s++) {
        const sp_pool *const pool = cluster->shard[s].pool;
        const double service = pool->service.mean > 0 ? pool->service.mean : 1;
        weights[s] = service * pool->slowdown / pool->workers;
    }
    sp_picked_draw draw;
    if (!sp_pick_draw(arena, model, weights, SP_UNLUCKY, &draw)) return NULL;
    sp_redrawn *const redrawn = SP_NEW(arena, sp_redrawn, 1);
    redrawn->homes = draw.homes;
    redrawn->shards = draw.load.primary ? deal_to_match(arena, &model->main, draw.load)
                                        : model->main.placement.shards;
    return redrawn;
}
