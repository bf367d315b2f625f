#include "model/query.h"

#include "model/model.h"
#include "theory/chance.h"

#include <math.h>

enum { MOST_LEGS = 1 << 20 };

static bool looks_at_load(sp_read_from read_from)
{
    return read_from == SP_READ_LEAST_LOADED || read_from == SP_READ_TWO_CHOICES;
}

/* Whether the query's WHERE clause holds the key that its table is sharded by. */
static bool names_shard_key(const sp_model *model, const sp_query_spec *spec,
                            const sp_dataset *dataset, bool *names_it, sp_error *error)
{
    *names_it = !spec->by.self.present;
    for (size_t i = 0; i < spec->by.count; i++) {
        uint32_t key = 0;
        if (!sp_find_key(model, SP_ITEM(spec->by, sp_value, i), &key, error)) return false;
        *names_it |= key == dataset->key;
    }
    return true;
}

static void aim_at_shards(sp_step *step, uint32_t count)
{
    step->target = SP_TO_SHARDS;
    step->shards = step->dataset->placement.holders;
    step->shard_count = step->dataset->placement.holder_count;
    step->count = count ? count : step->shard_count;
}

static void aim_at_range(sp_model *model, const sp_query_spec *spec, sp_step *step)
{
    uint32_t *const numbers = SP_NEW(&model->arena, uint32_t, model->cluster.shards);
    for (uint32_t s = 0; s < model->cluster.shards; s++) numbers[s] = s;
    step->target = SP_TO_RANGE;
    step->shards = numbers;
    step->count = (uint32_t)fmax(1, round(spec->scan.number * step->dataset->layout.keys->count));
}

static bool aim(sp_model *model, const sp_query_spec *spec, sp_step *step, sp_error *error)
{
    const sp_value *const fanout = &spec->fanout.self;
    bool by_key = true;
    if (!names_shard_key(model, spec, step->dataset, &by_key, error)) return false;
    step->target = SP_TO_OWNERS;
    step->count = spec->fanout.keys.present ? (uint32_t)spec->fanout.keys.number : 1;
    if (fanout->present) {
        if (fanout->is_word || fanout->number > 1) aim_at_shards(step, (uint32_t)fanout->number);
    } else if (by_key && spec->scan.present && step->dataset->placement.ranges) {
        aim_at_range(model, spec, step);
    } else if (!by_key || spec->scan.present) {
        aim_at_shards(step, 0);
    }
    if (step->target != SP_TO_SHARDS || step->count <= step->shard_count) return true;
    return sp_fail(
        error, fanout->pos,
        "query '%.80s' has fanout %u, but there are only %u shards%s; lower it, or write all",
        spec->self.name, step->count, step->shard_count,
        step->shard_count < model->cluster.shards ? " that hold its table" : "");
}

static sp_key_from key_from(const sp_model *model, const sp_query_spec *spec,
                            const sp_dataset *dataset)
{
    if (spec->kind.word == SP_KIND_INSERT && dataset->placement.new_keys) return SP_KEY_IS_NEW;
    if (dataset->key == 0) return SP_KEY_IS_TENANT;
    return model->traffic->keys[dataset->key].traced ? SP_KEY_IS_TRACED : SP_KEY_IS_DRAWN;
}

static bool check_aimed(const sp_model *model, const sp_query_spec *spec, sp_error *error)
{
    const bool aimed = spec->kind.word == SP_KIND_INSERT || spec->by.self.present ||
                       spec->fanout.self.present || spec->scan.present;
    if (aimed || model->traffic->key_count == 1) return true;
    return sp_fail(error, spec->self.pos,
                   "with several keys, query '%.80s' must say which it looks rows up by; add by: "
                   "[%s], or a fanout",
                   spec->self.name, model->traffic->keys[1].name);
}

static bool make_room(sp_model *model, const sp_query_spec *spec, sp_step *step, sp_error *error)
{
    const sp_placement *const placement = &step->dataset->placement;
    double legs = step->target == SP_TO_RANGE ? model->cluster.shards : step->count;
    if (step->target == SP_TO_OWNERS) legs *= placement->most_shards;
    if (legs > MOST_LEGS)
        return sp_fail(error, spec->self.pos,
                       "query '%.80s' could make over a million calls at once; ask for fewer keys",
                       spec->self.name);
    model->most_legs = (uint32_t)fmax(model->most_legs, legs);
    model->watches_load |= (!step->write && looks_at_load(step->read_from)) ||
                           (placement->most_shards > 1 && looks_at_load(placement->read_from));
    step->one_leg = step->target == SP_TO_OWNERS && step->count == 1 &&
                    step->key_from == SP_KEY_IS_TENANT && !placement->home_count &&
                    !(step->write && placement->consistency == SP_CONSISTENCY_STRONG);
    return true;
}

static bool compile_query(sp_model *model, sp_query *query, sp_error *error)
{
    const sp_query_spec *const spec = query->spec;
    sp_step step = {
        .dataset = sp_dataset_for(model, &spec->key, &spec->pool, error),
        .label = sp_stream(0, "calls"),
        .chance = 1,
        .write = spec->kind.word != SP_KIND_READ,
        .split = spec->work.word == SP_WORK_SPLIT,
        .read_from =
            spec->read_from.present ? (sp_read_from)spec->read_from.word : model->cluster.read_from,
    };
    if (!step.dataset || !check_aimed(model, spec, error) || !aim(model, spec, &step, error))
        return false;
    step.key_from = key_from(model, spec, step.dataset);
    if (!make_room(model, spec, &step, error)) return false;
    if (spec->service.self.present) {
        sp_distribution *const service = SP_NEW(&model->arena, sp_distribution, 1);
        *service = sp_distribution_build(&model->arena, &spec->service);
        step.service = service;
    }
    query->steps = SP_NEW(&model->arena, sp_step, 2);
    const sp_lookup *const lookup = &step.dataset->placement.lookup;
    if (step.target == SP_TO_OWNERS && lookup->miss > 0) {
        query->steps[query->step_count++] = (sp_step){
            .target = SP_TO_DIRECTORY,
            .label = sp_stream(0, "lookup"),
            .chance = sp_any_of(step.count, lookup->miss),
            .service = &lookup->time,
        };
    }
    query->steps[query->step_count++] = step;
    return true;
}

bool sp_compile_queries(sp_model *model, sp_error *error)
{
    const sp_list *const specs = &model->spec->workload.queries;
    model->query_count = (uint32_t)specs->count;
    model->queries = SP_NEW(&model->arena, sp_query, specs->count);
    for (size_t i = 0; i < specs->count; i++) {
        const sp_query_spec *const spec = SP_ITEM(*specs, sp_query_spec, i);
        model->queries[i] = (sp_query){
            .name = spec->self.name, .spec = spec, .share = model->traffic->query_shares[i]};
        if (!compile_query(model, &model->queries[i], error)) return false;
    }
    return true;
}
