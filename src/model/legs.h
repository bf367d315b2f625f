/* Which shards a step asks. The simulation of requests, the simulation of outages and the
 * arithmetic of demand all get their answer here. */
#ifndef SP_MODEL_LEGS_H
#define SP_MODEL_LEGS_H

#include "model/model.h"

#define SP_INLINE static inline __attribute__((always_inline))
#define SP_RARELY(condition) __builtin_expect(!!(condition), 0)

/* Goes to one of `count` shards, any of which will do. */
typedef struct sp_leg {
    const uint32_t *shards;
    uint32_t count;
    bool copied; /* the others get the write too, and are not waited for */
} sp_leg;

/* Room to work in, for one thread. */
typedef struct sp_leg_finder {
    sp_leg *legs;
    uint64_t *seen; /* by shard, the last `round` to take it */
    uint64_t round;
} sp_leg_finder;

sp_leg_finder sp_leg_finder_new(sp_arena *arena, const sp_model *model);

/* The draws for a step, or for a leg, are numbered from its stream by these. */
enum {
    SP_DRAW_CHANCE,
    SP_DRAW_TARGET,
    SP_DRAW_MEMBER,
    SP_DRAW_REPLICA,
    SP_DRAW_SERVICE,
    SP_DRAW_NETWORK,
    SP_DRAWS
};

SP_INLINE uint64_t sp_step_stream(const sp_step *step, uint64_t request_stream)
{
    return request_stream + step->label;
}

SP_INLINE uint64_t sp_leg_stream(uint64_t step_stream, uint32_t leg)
{
    return step_stream + leg * UINT64_C(0x9e3779b97f4a7c15);
}

/* For the copy of a leg's write that goes to another of its shards. */
SP_INLINE uint64_t sp_member_stream(uint64_t leg_stream, uint32_t member)
{
    return leg_stream + (member + 1) * UINT64_C(0xbf58476d1ce4e5b9);
}

SP_INLINE bool sp_step_is_taken(const sp_step *step, uint64_t step_stream)
{
    return step->chance >= 1 || sp_uniform(sp_draw(step_stream, SP_DRAW_CHANCE)) < step->chance;
}

/* Floyd's sampling: the j-th draw is among the first j, and takes j itself on a repeat. */
SP_INLINE uint32_t sp_find_shards(sp_leg_finder *finder, const sp_step *step, uint64_t stream)
{
    const uint32_t count = step->count;
    const uint32_t passed_over = step->shard_count - count;
    const uint64_t round = ++finder->round;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t pick = i;
        if (passed_over) {
            const uint32_t last = passed_over + i;
            pick = sp_below(sp_draw(sp_leg_stream(stream, i), SP_DRAW_TARGET), last + 1);
            pick += (last - pick) & -(uint32_t)(finder->seen[pick] == round);
            finder->seen[pick] = round;
        }
        finder->legs[i] = (sp_leg){&step->shards[pick], 1, false};
    }
    return count;
}

/* The leg to a key's shards, where any one of them will do. */
SP_INLINE sp_leg sp_owner_leg(const sp_placement *placement, bool write, uint32_t rank)
{
    const uint32_t width = placement->width;
    return (sp_leg){&placement->shards[(size_t)rank * width], width,
                    write && width > 1 && placement->consistency == SP_CONSISTENCY_EVENTUAL};
}

SP_INLINE uint32_t sp_find_owner(const sp_placement *placement, bool write, uint32_t rank,
                                 sp_leg *legs)
{
    const sp_leg leg = sp_owner_leg(placement, write, rank);
    legs[0] = leg;
    if (!write || placement->consistency != SP_CONSISTENCY_STRONG) return 1;
    for (uint32_t i = 0; i < leg.count; i++) legs[i] = (sp_leg){&leg.shards[i], 1, false};
    return leg.count;
}

uint32_t sp_find_owners(sp_leg_finder *finder, const sp_model *model, const sp_step *step,
                        uint32_t rank, uint64_t stream);
/* Keys that are bound for the same shard travel in one leg. Returns how many legs are left. */
uint32_t sp_merge_legs(sp_leg_finder *finder, const sp_model *model, const sp_step *step,
                       uint32_t count);

/* Fills in finder->legs and returns their number. */
SP_INLINE uint32_t sp_find_legs(sp_leg_finder *finder, const sp_model *model, const sp_step *step,
                                uint32_t rank, uint64_t stream)
{
    if (step->target == SP_TO_SHARDS) return sp_find_shards(finder, step, stream);
    if (step->count == 1) return sp_find_owner(&model->placement, step->write, rank, finder->legs);
    return sp_merge_legs(finder, model, step, sp_find_owners(finder, model, step, rank, stream));
}

/* How a leg chooses among its shards. */
SP_INLINE sp_read_from sp_leg_choice(const sp_model *model, const sp_leg *leg)
{
    return leg->copied ? SP_READ_PRIMARY : model->placement.read_from;
}

#endif
