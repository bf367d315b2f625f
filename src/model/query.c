#include "model/query.h"

#include "model/model.h"
#include "theory/chance.h"

static bool looks_at_load(sp_read_from read_from)
{
    return read_from == SP_READ_LEAST_LOADED || read_from == SP_READ_TWO_CHOICES;
}

static bool aim(const sp_model *model, const sp_query_spec *spec, sp_step *step, sp_error *error)
{
    const sp_value *const fanout = &spec->fanout.self;
    step->count = fanout->is_word ? step->shard_count : (uint32_t)fanout->number;
    step->target = fanout->is_word || step->count > 1 ? SP_TO_SHARDS : SP_TO_OWNERS;
    if (spec->fanout.keys.present) step->count = (uint32_t)spec->fanout.keys.number;
    if (step->target == SP_TO_OWNERS || step->count <= step->shard_count) return true;
    return sp_fail(
        error, fanout->pos,
        "query '%.80s' has fanout %u, but there are only %u shards; lower it, or write all",
        spec->self.name, step->count, model->cluster.shards);
}

static bool compile_query(sp_model *model, const uint32_t *every_shard, sp_query *query,
                          sp_error *error)
{
    const sp_query_spec *const spec = query->spec;
    sp_step step = {
        .shards = every_shard,
        .shard_count = model->cluster.shards,
        .label = sp_stream(0, "calls"),
        .chance = 1,
        .write = spec->kind.word != SP_KIND_READ,
        .split = spec->work.word == SP_WORK_SPLIT,
        .read_from =
            spec->read_from.present ? (sp_read_from)spec->read_from.word : model->cluster.read_from,
    };
    if (!aim(model, spec, &step, error)) return false;
    step.one_leg = step.target == SP_TO_OWNERS && step.count == 1 &&
                   !(step.write && model->placement.consistency == SP_CONSISTENCY_STRONG);
    if (spec->service.self.present) {
        sp_distribution *const service = SP_NEW(&model->arena, sp_distribution, 1);
        *service = sp_distribution_build(&model->arena, &spec->service);
        step.service = service;
    }
    query->steps = SP_NEW(&model->arena, sp_step, 2);
    const sp_lookup *const lookup = &model->placement.lookup;
    if (step.target == SP_TO_OWNERS && lookup->miss > 0) {
        query->steps[query->step_count++] = (sp_step){
            .target = SP_TO_DIRECTORY,
            .label = sp_stream(0, "lookup"),
            .chance = sp_any_of(step.count, lookup->miss),
            .service = &lookup->time,
        };
    }
    query->steps[query->step_count++] = step;

    const uint32_t legs = step.count * (step.target == SP_TO_OWNERS ? model->placement.width : 1);
    if (legs > model->most_legs) model->most_legs = legs;
    model->watches_load |= !step.write && looks_at_load(step.read_from);
    return true;
}

bool sp_compile_queries(sp_model *model, sp_error *error)
{
    const sp_list *const specs = &model->spec->workload.queries;
    uint32_t *const every_shard = SP_NEW(&model->arena, uint32_t, model->cluster.shards);
    for (uint32_t s = 0; s < model->cluster.shards; s++) every_shard[s] = s;
    model->query_count = (uint32_t)specs->count;
    model->queries = SP_NEW(&model->arena, sp_query, specs->count);
    model->watches_load = model->placement.width > 1 && looks_at_load(model->placement.read_from);
    for (size_t i = 0; i < specs->count; i++) {
        const sp_query_spec *const spec = SP_ITEM(*specs, sp_query_spec, i);
        model->queries[i] = (sp_query){
            .name = spec->self.name, .spec = spec, .share = model->traffic->query_shares[i]};
        if (!compile_query(model, every_shard, &model->queries[i], error)) return false;
    }
    return true;
}
