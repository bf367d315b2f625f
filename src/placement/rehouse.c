/* Pinned, dedicated, salted and copied keys in a reshard. They stay, unless their shard goes. */
#include "placement/remedies.h"
#include "placement/shard_change.h"
#include "stats/random.h"

#include <string.h>

/* A part or copy goes to a random shard that has none of that key. */
static bool move_parts(const sp_shard_change *change, uint32_t rank, sp_home *home)
{
    const uint32_t count = home->ways * home->width;
    if (count > change->general_count)
        return sp_fail(change->error, change->setting->pos,
                       "placement.%s needs %u distinct shards, and this reshard leaves %u; keep "
                       "more, or give the reshard a placement with fewer ways",
                       change->router.remedies->top_remedy->name, count, change->general_count);
    uint32_t *const shards = SP_NEW(change->arena, uint32_t, count);
    home->shards = memcpy(shards, home->shards, count * sizeof *shards);
    uint64_t stream = sp_draw(sp_stream(0, "rehouse"), rank);
    for (uint32_t i = 0; i < count; i++) {
        while (change->closed[shards[i]]) {
            const uint32_t pick =
                change->general[sp_below(sp_next(&stream), change->general_count)];
            if (!sp_is_among(*home, pick)) shards[i] = pick;
        }
    }
    return true;
}

/* Such keys are dealt in turn to the shards that the pool has left. */
static bool move_within_pool(const sp_shard_change *change, const sp_pin *pin, uint32_t *turn,
                             sp_home *home)
{
    for (uint32_t tried = 0; tried < pin->pool->count; tried++) {
        home->shards = &pin->pool->shards[(*turn)++ % pin->pool->count];
        if (!change->closed[*home->shards]) return true;
    }
    return sp_fail(change->error, change->setting->pos,
                   "this reshard leaves pool '%.80s' no shard for key '%.80s', which is pinned to "
                   "it; keep one, or give the reshard a placement without the pin",
                   pin->pool->name, pin->setting->name);
}

static void leave_to_strategy(const sp_shard_change *change, const uint32_t *entry, sp_home *home)
{
    home->width = change->before->width;
    uint32_t *const shards = SP_NEW(change->arena, uint32_t, home->width);
    home->shards = memcpy(shards, entry, home->width * sizeof *shards);
}

bool sp_rehouse(const sp_shard_change *change, uint32_t *table, sp_placement *after)
{
    const sp_remedies *const remedies = change->router.remedies;
    sp_home *const homes = SP_NEW(change->arena, sp_home, after->home_count);
    /* A lower count has closed the strategy's last shards for the dedicated keys that it drops. */
    const uint32_t *freed = change->before->general + change->general_count;
    uint32_t turn = 0;
    for (uint32_t i = 0; i < after->home_count; i++) {
        const uint32_t rank = sp_moved_rank(remedies, i);
        const sp_pin *const pin =
            i < remedies->top_count ? NULL : &remedies->pins[i - remedies->top_count];
        uint32_t *const entry = &table[(size_t)rank * after->width];
        sp_home *const home = &homes[i];
        *home = change->before->homes[i];
        if (home->spread != SP_SPREAD_NONE) {
            if (!move_parts(change, rank, home)) return false;
        } else if (change->closed[*home->shards]) {
            if (!pin && change->spec->shards.present)
                home->shards = freed++;
            else if (!pin || !pin->pool)
                leave_to_strategy(change, entry, home);
            else if (!move_within_pool(change, pin, &turn, home))
                return false;
        }
        for (uint32_t member = 1; member < after->width; member++)
            entry[member] = home->shards[member < home->width ? member : 0];
        *entry = SP_OWN_HOME | i;
    }
    after->homes = homes;
    return true;
}
