#include "placement/packing.h"

#include "base/memory.h"

#include <stdbool.h>
#include <stdlib.h>

static int compare_parcels(const void *left, const void *right)
{
    const sp_parcel *const a = left;
    const sp_parcel *const b = right;
    if (a->weight != b->weight) return a->weight > b->weight ? -1 : 1;
    return (a->turn > b->turn) - (a->turn < b->turn);
}

static void sort_parcels(sp_parcel *parcels, uint32_t count)
{
    uint32_t sorted = 1;
    while (sorted < count && compare_parcels(&parcels[sorted - 1], &parcels[sorted]) < 0) sorted++;
    if (sorted < count) qsort(parcels, count, sizeof *parcels, compare_parcels);
}

typedef struct bin {
    double weight;
    uint32_t shard;
} bin;

static bool lighter(bin a, bin b)
{
    return a.weight != b.weight ? a.weight < b.weight : a.shard < b.shard;
}

/* The bins are a binary heap with the lightest on top. */
static uint32_t add_to_lightest(bin *heap, uint32_t count, double weight)
{
    const bin filled = {heap[0].weight + weight, heap[0].shard};
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && lighter(heap[child + 1], heap[child]);
        if (!lighter(heap[child], filled)) break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = filled;
    return filled.shard;
}

void sp_pack_largest_first(sp_parcel *parcels, uint32_t count, uint32_t shards, uint32_t *shard_of)
{
    sort_parcels(parcels, count);
    bin *const heap = SP_ALLOCATE(bin, shards);
    for (uint32_t shard = 0; shard < shards; shard++) heap[shard].shard = shard;
    uint32_t i = 0;
    for (; i < count && parcels[i].weight > 0; i++)
        shard_of[parcels[i].item] = add_to_lightest(heap, shards, parcels[i].weight);
    /* Weightless parcels are dealt in turn, or they would all pile up on one shard. */
    for (uint32_t shard = 0; i < count; i++, shard = shard + 1 < shards ? shard + 1 : 0)
        shard_of[parcels[i].item] = shard;
    free(heap);
}

/* before[i] is the weight of the first i items, in whole units so that sums are exact. */
typedef struct sequence {
    const int64_t *before;
    uint32_t count;
} sequence;

/* The first cut with at least this weight before it; the end, if there is none. */
static uint32_t first_cut_from(sequence items, int64_t weight)
{
    uint32_t low = 0;
    for (uint32_t high = items.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (items.before[middle] < weight)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Fills shards to `capacity` from the last one back, which gives each cut its earliest place. */
static bool fits(sequence items, int64_t capacity, uint32_t shards, uint32_t *cuts)
{
    cuts[shards] = items.count;
    for (uint32_t shard = shards; shard-- > 0;)
        cuts[shard] = first_cut_from(items, items.before[cuts[shard + 1]] - capacity);
    return cuts[0] == 0;
}

static int64_t least_capacity(sequence items, uint32_t shards, uint32_t *cuts)
{
    int64_t low = 0;
    for (int64_t high = items.before[items.count]; low < high;) {
        const int64_t middle = low + (high - low) / 2;
        if (fits(items, middle, shards, cuts))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Ends the run from `start` near an even share of what is left, within the capacity, and leaves an
 * item for each later shard. */
static uint32_t even_cut(sequence items, uint32_t start, uint32_t shards_left, int64_t capacity)
{
    if (items.count - start <= shards_left) return start + (start < items.count);
    const int64_t base = items.before[start];
    const int64_t goal = base + (items.before[items.count] - base) / shards_left;
    uint32_t cut = first_cut_from(items, goal);
    if (cut <= start + 1) return start + 1;
    if (items.before[cut] - base > capacity ||
        items.before[cut] - goal > goal - items.before[cut - 1])
        cut--;
    const uint32_t latest = items.count - (shards_left - 1);
    return cut < latest ? cut : latest;
}

void sp_pack_in_order(const double *weight, const uint32_t *order, uint32_t count, uint32_t shards,
                      uint32_t *cuts)
{
    int64_t *const before = SP_ALLOCATE(int64_t, (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++)
        before[i + 1] = before[i] + (int64_t)(weight[order[i]] * 0x1p61);
    const sequence items = {before, count};
    const int64_t capacity = least_capacity(items, shards, cuts);
    fits(items, capacity, shards, cuts);
    for (uint32_t shard = 1; shard < shards; shard++) {
        const uint32_t even = even_cut(items, cuts[shard - 1], shards - shard + 1, capacity);
        if (even > cuts[shard]) cuts[shard] = even;
    }
    free(before);
}
