#include "placement/reshard.h"

#include "base/text.h"

static const sp_field fields[] = {
    {SP_FIELD(sp_reshard_spec, shards), .unit = SP_UNIT_COUNT, .min = 1, .max = 100000,
     .help = "The new count. New shards take the next numbers, and a lower count drops the last."},
    {SP_FIELD(sp_reshard_spec, placement), .block = &sp_placement_block,
     .help = "A whole new placement, with the same key."},
    {0},
};

static bool check(const void *reshard, sp_error *error)
{
    const sp_reshard_spec *const spec = reshard;
    return spec->shards.present || spec->placement.self.present ||
           sp_fail(error, spec->self.pos, "this reshard changes nothing; add shards or placement");
}

const sp_block sp_reshard_block = {
    .size = sizeof(sp_reshard_spec), .fields = fields, .check = check};

uint32_t sp_shards_in_all(const sp_reshard_spec *spec, uint32_t shards_before)
{
    return spec->shards.number > shards_before ? (uint32_t)spec->shards.number : shards_before;
}

bool sp_reshard(sp_arena *arena, const sp_reshard_spec *change, const sp_placement_spec *spec,
                const sp_layout *layout, const sp_placement *before, sp_resharded *result,
                sp_error *error)
{
    if (!change->placement.self.present &&
        (sp_equal(before->strategy, "buckets") || sp_equal(before->strategy, "directory")))
        return sp_fail(error, change->self.pos,
                       "the table of a %s placement cannot be edited; give the reshard a placement",
                       before->strategy);
    sp_layout next = *layout;
    if (change->shards.present) next.shards = (uint32_t)change->shards.number;
    next.new_keys = before->new_keys;
    *result = (sp_resharded){0};
    return sp_place(arena, change->placement.self.present ? &change->placement : spec, &next,
                    &result->after, error);
}
