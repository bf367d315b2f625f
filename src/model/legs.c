#include "model/legs.h"

sp_leg_finder sp_leg_finder_new(sp_arena *arena, const sp_model *model)
{
    return (sp_leg_finder){SP_NEW(arena, sp_leg, model->most_legs),
                           SP_NEW(arena, uint64_t, model->cluster.shards), 0};
}

uint32_t sp_find_owners(sp_leg_finder *finder, const sp_model *model, const sp_step *step,
                        uint32_t rank, uint64_t stream)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < step->count; i++) {
        if (i)
            rank = sp_alias_pick(model->layout.keys->picker,
                                 sp_draw(sp_leg_stream(stream, i), SP_DRAW_TARGET));
        count += sp_find_owner(&model->placement, step->write, rank, finder->legs + count);
    }
    return count;
}

uint32_t sp_merge_legs(sp_leg_finder *finder, const sp_model *model, const sp_step *step,
                       uint32_t count)
{
    const uint64_t round = ++finder->round;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const sp_leg leg = finder->legs[i];
        if (leg.count == 1 || (!step->write && sp_leg_choice(model, &leg) == SP_READ_PRIMARY)) {
            if (finder->seen[leg.shards[0]] == round) continue;
            finder->seen[leg.shards[0]] = round;
        }
        finder->legs[kept++] = leg;
    }
    return kept;
}
