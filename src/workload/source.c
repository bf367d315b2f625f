/* One replication's requests. Each draw is indexed by the request's number, so it does not matter
 * how the requests fall into blocks. */
#include "workload/traffic_parts.h"

#include <stdlib.h>

struct sp_source {
    const sp_traffic *traffic;
    uint64_t requests, tenants, queries; /* streams */
    sp_arrival_clock clock;
};

sp_source *sp_source_open(const sp_traffic *traffic, uint32_t replication, double warmup)
{
    const uint64_t stream = sp_draw(sp_stream(traffic->parts->seed, "traffic"), replication);
    sp_source *const source = SP_ALLOCATE(sp_source, 1);
    source->traffic = traffic;
    source->requests = sp_stream(stream, "requests");
    source->tenants = sp_stream(stream, "tenants");
    source->queries = sp_stream(stream, "queries");
    source->clock = sp_arrival_clock_start(&traffic->parts->process, stream, warmup);
    return source;
}

static void pick_all(sp_alias picker, uint64_t stream, uint64_t first, uint32_t *picks,
                     uint32_t count)
{
    for (size_t i = 0; i < count; i++) picks[i] = sp_alias_pick(picker, sp_draw(stream, first + i));
}

bool sp_source_fill(sp_source *source, sp_arrivals *block, sp_error *error)
{
    (void)error;
    const sp_traffic *const traffic = source->traffic;
    const uint64_t first = sp_arrival_clock_fill(&source->clock, block);
    const uint32_t count = block->count;
    const uint64_t requests = source->requests;
    for (size_t i = 0; i < count; i++) block->stream[i] = sp_draw(requests, first + i);
    pick_all(traffic->tenants->picker, source->tenants, first, block->tenant, count);
    if (traffic->parts->query_picker.count)
        pick_all(traffic->parts->query_picker, source->queries, first, block->query, count);
    else
        memset(block->query, 0, sizeof block->query);
    return true;
}

void sp_source_close(sp_source *source)
{
    free(source);
}
