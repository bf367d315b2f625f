#include "workload/traffic.h"

#include "workload/generated_keys.h"
#include "workload/traffic_parts.h"

#include <stdlib.h>
#include <string.h>

static void load_queries(sp_traffic *traffic, const sp_traffic_request *request)
{
    sp_arena *const arena = &traffic->parts->arena;
    double *const shares = SP_NEW(arena, double, request->queries);
    memcpy(shares, request->query_shares, request->queries * sizeof *shares);
    traffic->query_shares = shares;
    if (request->queries > 1)
        traffic->parts->query_picker = sp_alias_build(arena, shares, request->queries);
}

static bool load(sp_traffic *traffic, const sp_traffic_request *request, sp_error *error)
{
    struct sp_traffic_parts *const parts = traffic->parts;
    load_queries(traffic, request);
    traffic->rate = request->rate->number;
    if (!sp_arrival_process_build(&parts->arena, request->arrivals, traffic->rate, &parts->process,
                                  error))
        return false;
    traffic->kind = parts->process.kind;
    traffic->tenants =
        sp_generate_keys(&parts->arena, request->tenants, sp_stream(request->seed, "tenant ids"));
    return true;
}

sp_traffic *sp_traffic_load(const sp_traffic_request *request, sp_error *error)
{
    sp_traffic *const traffic = SP_ALLOCATE(sp_traffic, 1);
    traffic->parts = SP_ALLOCATE(struct sp_traffic_parts, 1);
    traffic->parts->seed = request->seed;
    if (load(traffic, request, error)) return traffic;
    sp_traffic_free(traffic);
    return NULL;
}

void sp_traffic_free(sp_traffic *traffic)
{
    if (!traffic) return;
    sp_arena_free(&traffic->parts->arena);
    free(traffic->parts);
    free(traffic);
}
