/* The loads that a placement might have had. Heavy keys are drawn one by one. The light ones add to
 * each shard a sum of many small terms, which is drawn at once from a gamma distribution with that
 * sum's mean, variance and skew. Inside this file the general shards are numbered from 0. */
#include "placement/distinct_shards.h"
#include "placement/placement.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

/* A key is light if it is under 1/32 of the least that the hottest shard can carry. Light keys are
 * summed only where each shard gets enough of them. */
enum { LIGHT_KEYS_IN_HOT_SHARD = 32, FEWEST_LIGHT_KEYS_PER_SHARD = 8 };

/* The light keys' total, and the sums of the squares and cubes of their weights. Where a shard's
 * number of keys is fixed only their differences matter, so the weights are taken less their mean.
 */
typedef struct light_keys {
    uint32_t count;
    double total, squares, cubes;
} light_keys;

struct sp_luck {
    const sp_placement *placement;
    const sp_population *keys;
    uint32_t shards, all_shards;
    double *heavy;
    uint32_t heavy_count;
    light_keys light;
    uint32_t *deck, deck_size; /* the shards; if keys are dealt, each once for each of its keys */
    uint32_t *drawn;
    double *held;           /* by shard, if keys are dealt: how many it has */
    double *chance, *up_to; /* by shard: that a key falls on it, and on it or an earlier one */
    double *noise;
    sp_key_load load; /* by real shard */
    uint64_t stream;
};

static unsigned long next_bits(void *stream)
{
    return sp_next(stream) >> 32;
}

static double next_uniform(void *stream)
{
    return sp_uniform(sp_next(stream));
}

static double draw_gamma(sp_luck *luck, double shape)
{
    static const gsl_rng_type type = {
        .name = "stream", .max = UINT32_MAX, .get = next_bits, .get_double = next_uniform};
    return gsl_ran_gamma(&(gsl_rng){&type, &luck->stream}, shape, 1);
}

/* The rank at which the light keys start. */
static uint32_t first_light_rank(const sp_luck *luck)
{
    const sp_population *const keys = luck->keys;
    double total = 0;
    double largest = 0;
    for (uint32_t rank = 0; rank < keys->count; rank++) {
        if (sp_has_own_home(luck->placement, rank)) continue;
        total += keys->share[rank];
        if (largest == 0) largest = keys->share[rank];
    }
    const double limit = fmax(largest, total / luck->shards) / LIGHT_KEYS_IN_HOT_SHARD;
    uint32_t rank = 0;
    while (rank < keys->count && keys->share[rank] > limit) rank++;
    const bool enough = keys->count - rank >= FEWEST_LIGHT_KEYS_PER_SHARD * luck->shards;
    return enough ? rank : keys->count;
}

static void weigh_keys(sp_arena *arena, sp_luck *luck)
{
    const double *const share = luck->keys->share;
    const uint32_t first_light = first_light_rank(luck);
    light_keys *const light = &luck->light;
    luck->heavy = SP_NEW(arena, double, first_light);
    for (uint32_t rank = 0; rank < luck->keys->count; rank++) {
        if (sp_has_own_home(luck->placement, rank)) continue;
        if (rank < first_light) {
            luck->heavy[luck->heavy_count++] = share[rank];
        } else {
            light->count++;
            light->total += share[rank];
        }
    }
    const double centre = luck->placement->dealt && light->count ? light->total / light->count : 0;
    for (uint32_t rank = first_light; rank < luck->keys->count; rank++) {
        if (sp_has_own_home(luck->placement, rank)) continue;
        const double weight = share[rank] - centre;
        light->squares += weight * weight;
        light->cubes += weight * weight * weight;
    }
}

static void build_deck(sp_arena *arena, sp_luck *luck)
{
    const sp_placement *const placement = luck->placement;
    uint32_t *const cards = SP_NEW(arena, uint32_t, luck->all_shards);
    for (uint32_t rank = 0; placement->dealt && rank < luck->keys->count; rank++)
        if (!sp_has_own_home(placement, rank)) cards[placement->shards[rank]]++;
    luck->deck = SP_NEW(arena, uint32_t, placement->dealt ? luck->keys->count : luck->shards);
    luck->drawn = SP_NEW(arena, uint32_t, placement->dealt ? luck->heavy_count : placement->width);
    luck->held = SP_NEW(arena, double, luck->shards);
    for (uint32_t shard = 0; shard < luck->shards; shard++) {
        const uint32_t count = placement->dealt ? cards[placement->general[shard]] : 1;
        luck->held[shard] = count;
        for (uint32_t i = 0; i < count; i++) luck->deck[luck->deck_size++] = shard;
    }
}

sp_luck *sp_luck_new(sp_arena *arena, const sp_placement *placement, const sp_layout *layout)
{
    if (!placement->blind && !placement->dealt && !placement->hash_share) return NULL;
    sp_luck *const luck = SP_NEW(arena, sp_luck, 1);
    *luck = (sp_luck){
        .placement = placement,
        .keys = layout->keys,
        .shards = placement->general_count,
        .all_shards = layout->shards,
        .chance = SP_NEW(arena, double, placement->general_count),
        .up_to = SP_NEW(arena, double, placement->general_count),
        .noise = SP_NEW(arena, double, placement->general_count),
        .load = {SP_NEW(arena, double, layout->shards), SP_NEW(arena, double, layout->shards)},
    };
    weigh_keys(arena, luck);
    build_deck(arena, luck);
    return luck;
}

static void clear_load(sp_luck *luck)
{
    memset(luck->load.primary, 0, luck->all_shards * sizeof(double));
    memset(luck->load.member, 0, luck->all_shards * sizeof(double));
}

sp_key_load sp_luck_as_placed(sp_luck *luck)
{
    clear_load(luck);
    for (uint32_t rank = 0; rank < luck->keys->count; rank++) {
        if (sp_has_own_home(luck->placement, rank)) continue;
        const sp_home home = sp_home_of(luck->placement, rank);
        luck->load.primary[home.shards[0]] += luck->keys->share[rank];
        for (uint32_t member = 0; member < home.width; member++)
            luck->load.member[home.shards[member]] += luck->keys->share[rank];
    }
    return luck->load;
}

static void add_key(sp_luck *luck, const uint32_t *shards, double weight)
{
    const sp_placement *const placement = luck->placement;
    luck->load.primary[placement->general[shards[0]]] += weight;
    for (uint32_t member = 0; member < placement->width; member++)
        luck->load.member[placement->general[shards[member]]] += weight;
}

/* Leaves in `chance` each shard's share of the places that are left for light keys. */
static void deal_heavy_keys(sp_luck *luck)
{
    sp_draw_distinct(sp_next(&luck->stream), luck->deck, luck->deck_size, luck->heavy_count,
                     luck->drawn);
    memcpy(luck->chance, luck->held, luck->shards * sizeof(double));
    for (uint32_t i = 0; i < luck->heavy_count; i++) {
        add_key(luck, &luck->drawn[i], luck->heavy[i]);
        luck->chance[luck->drawn[i]]--;
    }
    for (uint32_t shard = 0; luck->light.count && shard < luck->shards; shard++)
        luck->chance[shard] /= luck->light.count;
}

/* The arcs between random points are exponential, up to scale, so a shard's sum of them is gamma.
 */
static void draw_chances(sp_luck *luck)
{
    const sp_placement *const placement = luck->placement;
    double total = 0;
    for (uint32_t shard = 0; shard < luck->shards; shard++) {
        const double fixed = placement->hash_share ? placement->hash_share[shard] : 1;
        luck->chance[shard] =
            placement->ring_points ? draw_gamma(luck, placement->ring_points) : fixed;
        total += luck->chance[shard];
        luck->up_to[shard] = total;
    }
    for (uint32_t shard = 0; shard < luck->shards; shard++) luck->chance[shard] /= total;
}

static uint32_t draw_by_chance(sp_luck *luck)
{
    const double point = next_uniform(&luck->stream) * luck->up_to[luck->shards - 1];
    uint32_t low = 0;
    for (uint32_t count = luck->shards; count > 1; count -= count / 2)
        low += luck->up_to[low + count / 2 - 1] <= point ? count / 2 : 0;
    return low;
}

static void hash_heavy_keys(sp_luck *luck)
{
    const sp_placement *const placement = luck->placement;
    draw_chances(luck);
    for (uint32_t i = 0; i < luck->heavy_count; i++) {
        if (placement->width > 1)
            sp_draw_distinct(sp_next(&luck->stream), luck->deck, luck->shards, placement->width,
                             luck->drawn);
        else if (placement->ring_points || placement->hash_share)
            luck->drawn[0] = draw_by_chance(luck);
        else
            luck->drawn[0] = sp_below(sp_next(&luck->stream), luck->shards);
        add_key(luck, luck->drawn, luck->heavy[i]);
    }
}

/* How far each shard's light load is from its mean, if every key falls on it `turns` times as often
 * as `chance` says. Taking out the sum gives the covariance of a multinomial. A gamma of shape k
 * has skew 2 / sqrt(k); the largest shape stands in for a normal. */
static void draw_noise(sp_luck *luck, double turns)
{
    const double largest_shape = 1e6;
    const light_keys *const light = &luck->light;
    const double shape_of_all =
        light->cubes > 0 ? 4 * pow(light->squares, 3) / pow(light->cubes, 2) : INFINITY;
    double sum = 0;
    for (uint32_t shard = 0; shard < luck->shards; shard++) {
        const double part = luck->chance[shard] * turns;
        luck->noise[shard] = 0;
        if (part <= 0) continue;
        const double shape = fmin(part * shape_of_all, largest_shape);
        luck->noise[shard] =
            (draw_gamma(luck, shape) - shape) * sqrt(part * light->squares / shape);
        sum += luck->noise[shard];
    }
    for (uint32_t shard = 0; shard < luck->shards; shard++)
        luck->noise[shard] -= luck->chance[shard] * sum;
}

/* A key has a shard as primary with chance p, and as a member with chance q. The member load
 * follows the primary load with slope (1 - q) / (1 - p), and the rest of its variance is its own.
 */
static void add_light_keys(sp_luck *luck)
{
    const uint32_t *const general = luck->placement->general;
    const double width = luck->placement->width;
    const double slope = width > 1 ? (luck->shards - width) / (luck->shards - 1) : 1;
    draw_noise(luck, 1);
    for (uint32_t shard = 0; shard < luck->shards; shard++) {
        const double mean = luck->chance[shard] * luck->light.total;
        luck->load.primary[general[shard]] += mean + luck->noise[shard];
        luck->load.member[general[shard]] += width * mean + slope * luck->noise[shard];
    }
    if (width == 1) return;
    draw_noise(luck, (width - 1) * slope * luck->shards / (luck->shards - 1));
    for (uint32_t shard = 0; shard < luck->shards; shard++)
        luck->load.member[general[shard]] += luck->noise[shard];
}

sp_key_load sp_luck_redraw(sp_luck *luck, uint64_t stream)
{
    luck->stream = sp_scramble(stream);
    clear_load(luck);
    if (luck->placement->dealt)
        deal_heavy_keys(luck);
    else
        hash_heavy_keys(luck);
    if (luck->light.count) add_light_keys(luck);
    /* The gamma's lower tail can reach below zero on a shard that gets few keys. */
    for (uint32_t shard = 0; shard < luck->all_shards; shard++) {
        luck->load.primary[shard] = fmax(luck->load.primary[shard], 0);
        luck->load.member[shard] = fmax(luck->load.member[shard], luck->load.primary[shard]);
    }
    return luck->load;
}
