#include "placement/strategy.h"

#include <string.h>

const char *const sp_read_from_words[] = {"primary", "random", "least-loaded", "two-choices", NULL};

bool sp_always_needs_keys(const void *settings)
{
    (void)settings;
    return true;
}

bool sp_size_is_load(const sp_layout *layout)
{
    if (!layout->size) return false;
    for (uint32_t rank = 0; rank < layout->keys->count; rank++)
        if (layout->size[rank] != layout->keys->share[rank]) return false;
    return true;
}

static const sp_strategy *strategy_of(const sp_placement_spec *spec)
{
    return sp_strategy_at((size_t)spec->self.word);
}

bool sp_router_needs_keys(const sp_placement_spec *spec)
{
    const sp_strategy *const strategy = strategy_of(spec);
    return strategy->needs_keys && strategy->needs_keys(spec->self.settings);
}

bool sp_router_prepare(sp_arena *arena, const sp_placement_spec *spec, const sp_layout *layout,
                       sp_router *router, sp_error *error)
{
    const sp_strategy *const strategy = strategy_of(spec);
    if (!layout->keys && sp_router_needs_keys(spec)) {
        return sp_fail(error, spec->self.pos,
                       "this %s placement depends on all the keys; describe them in tenants",
                       strategy->block.name);
    }
    *router = (sp_router){
        .strategy = strategy,
        .layout = *layout,
        .pos = spec->self.pos,
        .placement = {.strategy = strategy->block.name, .width = 1, .lookup.availability = 1},
    };
    return strategy->prepare(arena, spec->self.settings, router, error);
}

bool sp_router_locate(sp_router *router, sp_key key, uint32_t *shards, sp_error *error)
{
    const sp_placement *const placement = &router->placement;
    if (!placement->shards) return router->strategy->locate(router, key, shards, error);
    uint32_t rank = 0;
    if (!sp_population_find(router->layout.keys, key.text, &rank)) {
        return sp_fail(error, router->pos,
                       "key '%.80s' is not in this %s placement's table; add it to tenants",
                       key.text, placement->strategy);
    }
    memcpy(shards, &placement->shards[(size_t)rank * placement->width],
           placement->width * sizeof *shards);
    return true;
}

static bool tabulate(sp_arena *arena, sp_router *router, sp_error *error)
{
    const sp_population *const keys = router->layout.keys;
    const size_t width = router->placement.width;
    const double bytes = (double)(keys->count * width * sizeof(uint32_t));
    /* Counting the blast radius takes as much again. */
    if (2 * bytes > sp_memory_available()) {
        return sp_fail(error, router->pos,
                       "%u keys on %zu shards each need %s of memory, and there is %s; use fewer "
                       "keys, or fewer shards for each",
                       keys->count, width, sp_show(2 * bytes, SP_UNIT_BYTES).text,
                       sp_show(sp_memory_available(), SP_UNIT_BYTES).text);
    }
    uint32_t *const table = SP_NEW(arena, uint32_t, keys->count * width);
    for (uint32_t rank = 0; rank < keys->count; rank++) {
        sp_key_buffer buffer;
        const sp_key key = sp_population_key(keys, rank, &buffer);
        if (!router->strategy->locate(router, key, &table[rank * width], error)) return false;
    }
    router->placement.shards = table;
    return true;
}

bool sp_place(sp_arena *arena, const sp_placement_spec *spec, const sp_layout *layout,
              sp_placement *placement, sp_error *error)
{
    sp_router router;
    if (!sp_router_prepare(arena, spec, layout, &router, error)) return false;
    if (!router.placement.shards && !tabulate(arena, &router, error)) return false;
    *placement = router.placement;
    return true;
}
