/* Each arrival schedules the next, until the sink has heard of everything that is measured. */
#include "support/oracle.h"

#include "support/oracle_parts.h"

#include <math.h>

typedef struct feed {
    sp_source *source;
    sp_arrivals block;
    uint32_t taken; /* from the block */
    oracle_request *next;
    uint64_t count;
    bool readable;
    sp_error *error;
} feed;

static void arrive(oracle *world, void *subject);

static void schedule_arrival(oracle *world, feed *in)
{
    if (in->taken == in->block.count) {
        in->taken = 0;
        in->readable = sp_source_fill(in->source, &in->block, in->error);
        if (!in->readable || !in->block.count) return;
    }
    const uint32_t i = in->taken++;
    in->next = SP_NEW(&world->arena, oracle_request, 1);
    *in->next = (oracle_request){
        .number = ++in->count,
        .stream = in->block.stream[i],
        .answer = {.arrival = in->block.time[i],
                   .tenant = in->block.tenant[i],
                   .query = in->block.query[i]},
    };
    oracle_at(world, in->block.time[i], (oracle_turn){in->count, 0}, arrive, in);
}

static void arrive(oracle *world, void *subject)
{
    feed *const in = subject;
    oracle_start_request(world, in->next);
    schedule_arrival(world, in);
}

bool oracle_simulate(const sp_model *model, uint32_t replication, const sp_sink *sink,
                     sp_error *error)
{
    oracle world = {.model = model, .sink = sink, .now = -INFINITY};
    world.finder = sp_leg_finder_new(&world.arena, model);
    oracle_build_machines(&world);
    feed in = {.source = sp_source_open(model->traffic, replication, model->warmup),
               .error = error};
    schedule_arrival(&world, &in);
    while (in.readable && (world.now < model->duration || world.unreported))
        if (!oracle_take_event(&world)) break;
    for (uint32_t i = 0; i < model->intervals; i++)
        sink->work(sink->context, i, world.work + (size_t)i * model->cluster.machines);
    sp_source_close(in.source);
    sp_arena_free(&world.arena);
    return in.readable;
}
