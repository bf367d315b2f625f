#include "model/migration.h"

#include "base/text.h"
#include "model/model.h"
#include "placement/reshard.h"

#include <math.h>

static const sp_field fields[] = {
    {SP_FIELD(sp_migration_spec, copy_rate), .unit = SP_UNIT_BYTE_RATE,
     .flags = SP_REQUIRED | SP_ABOVE_MIN,
     .help = "The speed of each bucket's or key's backfill, verification included. The copy must "
             "also catch up with its writes, each of `data.row` bytes."},
    {SP_FIELD(sp_migration_spec, parallel), .unit = SP_UNIT_COUNT, .min = 1, .max = SP_MOST_SHARDS,
     .fallback = "1", .help = "Copies at a time, across the cluster."},
    {SP_FIELD(sp_migration_spec, slowdown), .unit = SP_UNIT_NUMBER, .min = 1, .max = 1e6,
     .fallback = "1",
     .help = "Work on a shard at either end of a copy takes this many times as long."},
    {SP_FIELD(sp_migration_spec, cutover), .unit = SP_UNIT_TIME, .fallback = "0s",
     .help = "After its copy, a bucket's or key's writes wait this long at the router, and its "
             "slot stays taken."},
    {SP_FIELD(sp_migration_spec, soak), .unit = SP_UNIT_TIME, .fallback = "0s",
     .help = "How long the old copy is then kept. It holds disk but no slot."},
    {0},
};

const sp_block sp_migration_block = {.size = sizeof(sp_migration_spec), .fields = fields};

const sp_event_spec *sp_reshard_event(const sp_list *events)
{
    for (size_t i = 0; i < events->count; i++)
        if (SP_ITEM(*events, sp_event_spec, i)->reshard.self.present)
            return SP_ITEM(*events, sp_event_spec, i);
    return NULL;
}

static void join_holders(sp_model *model, sp_migration *migration)
{
    const sp_placement *const sides[] = {&model->main.placement, &migration->after.placement};
    bool *const holds = SP_NEW(&model->arena, bool, model->cluster.shards);
    uint32_t *const holders = SP_NEW(&model->arena, uint32_t, model->cluster.shards);
    for (size_t side = 0; side < SP_COUNT(sides); side++)
        for (uint32_t i = 0; i < sides[side]->holder_count; i++)
            holds[sides[side]->holders[i]] = true;
    for (uint32_t s = 0; s < model->cluster.shards; s++)
        if (holds[s]) holders[migration->all_holder_count++] = s;
    migration->all_holders = holders;
}

static bool check_reshard(const sp_model *model, const sp_event_spec *event, sp_error *error)
{
    const sp_scenario_spec *const spec = model->spec;
    const sp_placement_spec *const next = &event->reshard.placement;
    for (const sp_event_spec *other = event + 1;
         other < SP_ITEM(spec->events, sp_event_spec, spec->events.count); other++)
        if (other->reshard.self.present)
            return sp_fail(error, other->reshard.self.pos,
                           "a run has one reshard at most; study this one in a variant of its own");
    if (next->self.present && !sp_equal(next->key.text, spec->placement.key.text))
        return sp_fail(
            error, next->key.pos,
            "a reshard keeps the shard key, since a new one rewrites every row; write key: %.80s",
            spec->placement.key.text);
    const sp_value *const splits =
        next->auto_split.self.present ? &next->auto_split.self : &spec->placement.auto_split.self;
    if (splits->present)
        return sp_fail(error, splits->pos,
                       "auto_split and a reshard event would both move keys; keep one");
    if (isnan(model->data.bytes) || spec->migration.self.present) return true;
    return sp_fail(
        error, event->reshard.self.pos,
        "there is data to move, and nothing says how fast; add migration: {copy_rate: 100MB/s}");
}

bool sp_prepare_migration(sp_model *model, sp_error *error)
{
    const sp_event_spec *const event = sp_reshard_event(&model->spec->events);
    if (!event) return true;
    sp_resharded result;
    if (!check_reshard(model, event, error) ||
        !sp_reshard(&model->arena, &event->reshard, &model->spec->placement, &model->main.layout,
                    &model->main.placement, &result, error))
        return false;
    sp_migration *const migration = model->migration = SP_NEW(&model->arena, sp_migration, 1);
    migration->after = model->main;
    migration->after.placement = result.after;
    migration->after.layout.shards = model->cluster.shards;
    migration->unit_of = result.bucket_of;
    migration->units = result.bucket_of
                           ? result.buckets
                           : model->main.layout.keys->count + model->main.placement.new_keys;
    migration->moved_buckets = result.bucket_of ? (double)result.moved_buckets : NAN;
    migration->start = event->at.number;
    migration->cutover = model->spec->migration.cutover.number;
    join_holders(model, migration);
    return true;
}
