#include "model/model.h"

#include "model/demand.h"
#include "model/timing.h"

#include <stdlib.h>

sp_traffic_request sp_traffic_request_of(sp_arena *arena, const sp_scenario_spec *spec)
{
    const sp_workload_spec *const workload = &spec->workload;
    const char **const names = SP_NEW(arena, const char *, workload->queries.count);
    for (size_t i = 0; i < workload->queries.count; i++)
        names[i] = SP_ITEM(workload->queries, sp_query_spec, i)->self.name;
    return (sp_traffic_request){
        .tenants = &spec->tenants,
        .keys = &spec->keys,
        .rate = &workload->rate,
        .arrivals = &workload->arrivals,
        .trace = &workload->trace,
        .queries = (uint32_t)workload->queries.count,
        .query_names = names,
        .query_shares = sp_query_shares(arena, workload),
        .seed = (uint64_t)spec->seed.number,
    };
}

double sp_model_requests(const sp_model *model)
{
    return model->traffic->rate * (model->warmup + model->duration) / SP_SECOND;
}

double sp_model_calls(const sp_model *model)
{
    return sp_model_requests(model) * (model->demand.calls + model->demand.copies);
}

static bool check_length(const sp_model *model, sp_error *error)
{
    const double calls = sp_model_calls(model) * model->replications;
    if (calls <= 1e12) return true;
    return sp_fail(error, model->spec->duration.pos,
                   "this run would make %.2g calls, past the limit of 10^12; lower duration, "
                   "replications or workload.rate",
                   calls);
}

static bool build(sp_model *model, sp_error *error)
{
    const sp_scenario_spec *const spec = model->spec;
    return sp_cluster_build(&model->arena, &spec->cluster, &model->cluster, error) &&
           sp_place_main_dataset(model, error) &&
           sp_failures_build(&spec->failures, &model->cluster, &model->main.placement.lookup,
                             &model->failures, error) &&
           sp_compile_queries(model, error) && sp_work_out_demand(model, error) &&
           sp_choose_timing(model, error) && check_length(model, error);
}

sp_model *sp_model_build(const sp_scenario_spec *spec, const sp_traffic *traffic, sp_error *error)
{
    sp_model *const model = SP_ALLOCATE(sp_model, 1);
    model->spec = spec;
    model->traffic = traffic;
    model->seed = (uint64_t)spec->seed.number;
    model->replications = (uint32_t)spec->replications.number;
    model->steady = traffic->kind != SP_ARRIVALS_TRACE;
    if (build(model, error)) return model;
    sp_model_free(model);
    return NULL;
}

void sp_model_free(sp_model *model)
{
    if (model) sp_arena_free(&model->arena);
    free(model);
}
