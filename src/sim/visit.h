/* A leg at its shard: the calls that it makes to that shard's machines. Private to the engine. */
#ifndef SP_SIM_VISIT_H
#define SP_SIM_VISIT_H

#include "sim/choice.h"
#include "sim/state.h"

/* A leg's draws for its n-th call; a write's n is the replica. */
SP_INLINE uint64_t sp_call_draw(uint64_t stream, uint32_t n, uint32_t draw)
{
    return sp_draw(stream, (uint64_t)n * SP_DRAWS + draw);
}

SP_INLINE double sp_service_time(const sp_visit *visit, const sp_machine *machine, uint32_t n)
{
    const sp_distribution *const service =
        visit->step->service ? visit->step->service : machine->service;
    return sp_sample(service, sp_call_draw(visit->stream, n, SP_DRAW_SERVICE)) * machine->slowdown *
           visit->scale;
}

SP_INLINE double sp_add_network(const sp_engine *engine, const sp_visit *visit, uint32_t n,
                                double time)
{
    return engine->network
               ? time + sp_sample(engine->network, sp_call_draw(visit->stream, n, SP_DRAW_NETWORK))
               : time;
}

void sp_remember_end(sp_engine *engine, sp_machine *machine, double end, double now);

/* Queues a leg's n-th call, and returns when it ends. */
SP_INLINE double sp_admit(sp_engine *engine, const sp_visit *visit, sp_machine *machine, uint32_t n,
                          double now, unsigned traits)
{
    const double service = sp_service_time(visit, machine, n);
    const double end = sp_machine_start(machine, now) + service;
    machine->work += service;
    sp_machine_hold(machine, end);
    if (traits & SP_HAS_COPIES && engine->model->watches_load)
        sp_remember_end(engine, machine, end, now);
    return end;
}

/* Sends a call from the client, and returns when its answer is back. */
SP_INLINE double sp_send_call(sp_engine *engine, const sp_visit *visit, uint32_t machine,
                              uint32_t n, double now, unsigned traits)
{
    const double answer = sp_add_network(
        engine, visit, n, sp_admit(engine, visit, &engine->machines[machine], n, now, traits));
    sp_log_call(engine, visit, answer - now, SP_ANSWERED);
    return answer;
}

/* A choice among the machines of one shard. */
typedef struct sp_replicas {
    sp_engine *engine;
    uint32_t first;
    const uint32_t *candidates; /* NULL for all, in order */
    double now;
} sp_replicas;

double sp_replica_load(void *replicas, uint32_t candidate);

/* These return when the leg is answered. A write that must wait for followers returns SP_PENDING,
 * and answers `request` later; with SP_NONE it waits for its primary alone. */
double sp_read_quorum(sp_engine *engine, sp_visit visit, double now);
double sp_write(sp_engine *engine, sp_visit visit, uint32_t request, double now);
void sp_copy_to_followers(sp_engine *engine, uint32_t id, double now);
/* The shard that a leg with several goes to. */
uint32_t sp_choose_shard(sp_engine *engine, const sp_step *step, sp_leg leg, uint64_t stream,
                         double now);

SP_INLINE double sp_read(sp_engine *engine, const sp_visit *visit, double now, unsigned traits)
{
    if (!(traits & SP_HAS_COPIES)) return sp_send_call(engine, visit, visit->shard, 0, now, traits);
    const sp_shard *const shard = &engine->model->cluster.shard[visit->shard];
    uint32_t replica = 0;
    if (shard->pool->replicas > 1) {
        if (shard->pool->read_quorum > 1) return sp_read_quorum(engine, *visit, now);
        sp_replicas replicas = {engine, shard->first, NULL, now};
        replica =
            sp_choose(visit->step->read_from, shard->pool->replicas,
                      sp_call_draw(visit->stream, 0, SP_DRAW_REPLICA), sp_replica_load, &replicas);
    }
    return sp_send_call(engine, visit, shard->first + replica, 0, now, traits);
}

/* Whether a write's answer is known only once its primary has passed it on. */
SP_INLINE bool sp_write_waits(const sp_model *model, uint32_t shard)
{
    return !model->cluster.leaderless && model->cluster.shard[shard].pool->write_quorum > 1;
}

#endif
