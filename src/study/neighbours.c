/* Who shares shards with whom, and what that cost them. */
#include "base/text.h"
#include "study/summary.h"

#include <math.h>

static bool share_a_shard(const sp_placement *placement, uint32_t a, uint32_t b)
{
    const sp_home one = sp_home_of(placement, a);
    const sp_home other = sp_home_of(placement, b);
    for (uint32_t i = 0; i < one.ways * one.width; i++)
        for (uint32_t j = 0; j < other.ways * other.width; j++)
            if (one.shards[i] == other.shards[j]) return true;
    return false;
}

const char *sp_tenant_name(sp_arena *arena, const sp_model *model, uint32_t rank)
{
    sp_key_buffer buffer;
    const sp_key key = sp_population_key(model->traffic->tenants, rank, &buffer);
    return sp_copy(arena, key.text, key.length);
}

uint32_t sp_noisy_neighbour(const sp_model *model, uint32_t rank)
{
    const sp_placement *const placement = &model->main.placement;
    const sp_population *const tenants = model->traffic->tenants;
    if (model->main.key) return SP_NONE;
    for (const sp_incident *incident = model->incidents.items;
         incident < model->incidents.items + model->incidents.count; incident++)
        if (incident->tenant != SP_NONE && incident->tenant != rank &&
            share_a_shard(placement, rank, incident->tenant))
            return incident->tenant;
    for (uint32_t other = 0; other < rank && tenants->share[other] * model->cluster.shards >= 0.5;
         other++)
        if (tenants->share[other] >= 2 * tenants->share[rank] &&
            share_a_shard(placement, rank, other))
            return other;
    return SP_NONE;
}

static void add_tenant(const sp_counts *counts, uint32_t rank, sp_harm *harm)
{
    harm->tenants++;
    harm->timed += (double)counts->tenants[rank].timed;
    harm->latency += counts->tenants[rank].latency;
    harm->requests += (double)(counts->tenants[rank].timed + counts->tenant_errors[rank].untimed);
    harm->errors += (double)counts->tenant_errors[rank].all;
}

sp_neighbours sp_weigh_neighbours(sp_evidence *evidence)
{
    const sp_model *const model = evidence->model;
    const sp_placement *const placement = &model->main.placement;
    const sp_incident *culprit = model->incidents.items;
    if (!model->incidents.has_culprits || model->main.key) return (sp_neighbours){0};
    while (culprit->tenant == SP_NONE) culprit++;
    bool *const struck = SP_NEW(&evidence->scratch, bool, model->cluster.shards);
    const sp_home home = sp_home_of(placement, culprit->tenant);
    for (uint32_t i = 0; i < home.ways * home.width; i++) struck[home.shards[i]] = true;
    sp_neighbours neighbours = {.culprit = sp_tenant_name(evidence->arena, model, culprit->tenant),
                                .deed = sp_event_action(culprit->spec)->name};
    for (uint32_t rank = 0; rank < model->traffic->tenants->count; rank++) {
        if (sp_is_culprit(&model->incidents, rank)) continue;
        const sp_home other = sp_home_of(placement, rank);
        uint32_t shared = 0;
        for (uint32_t i = 0; i < other.ways * other.width; i++) shared += struck[other.shards[i]];
        add_tenant(&evidence->totals->counts, rank,
                   !shared                             ? &neighbours.apart
                   : shared < other.ways * other.width ? &neighbours.partly
                                                       : &neighbours.wholly);
    }
    return neighbours;
}
