#include "sim/visit.h"

#include <gsl/gsl_statistics_double.h>

static uint32_t load_of(sp_engine *engine, sp_machine *machine, double now)
{
    engine->ends_held -= sp_machine_forget(machine, now);
    return machine->ends.count;
}

void sp_remember_end(sp_engine *engine, sp_machine *machine, double end, double now)
{
    load_of(engine, machine, now);
    sp_times_add(&machine->ends, end);
    engine->ends_held++;
}

double sp_replica_load(void *replicas, uint32_t candidate)
{
    const sp_replicas *const among = replicas;
    const uint32_t replica = among->candidates ? among->candidates[candidate] : candidate;
    return load_of(among->engine, &among->engine->machines[among->first + replica], among->now);
}

typedef struct members {
    sp_engine *engine;
    const uint32_t *shards;
    bool primary_only;
    double now;
} members;

/* The load on a shard's primary if the call is bound for it, else its replicas' mean. */
static double member_load(void *context, uint32_t member)
{
    const members *const among = context;
    const sp_shard *const shard = &among->engine->model->cluster.shard[among->shards[member]];
    const uint32_t replicas = among->primary_only ? 1 : shard->pool->replicas;
    double load = 0;
    for (uint32_t r = 0; r < replicas; r++)
        load += load_of(among->engine, &among->engine->machines[shard->first + r], among->now);
    return load / replicas;
}

uint32_t sp_choose_shard(sp_engine *engine, const sp_step *step, sp_leg leg, uint64_t stream,
                         double now)
{
    const sp_model *const model = engine->model;
    members among = {engine, leg.shards,
                     step->write ? !model->cluster.leaderless : step->read_from == SP_READ_PRIMARY,
                     now};
    return leg.shards[sp_choose(leg.choice, leg.count, sp_draw(stream, SP_DRAW_MEMBER), member_load,
                                &among)];
}

double sp_read_quorum(sp_engine *engine, sp_visit visit, double now)
{
    const sp_shard *const shard = &engine->model->cluster.shard[visit.shard];
    uint32_t *const candidates = engine->candidates;
    uint32_t count = shard->pool->replicas;
    for (uint32_t r = 0; r < count; r++) candidates[r] = r;
    sp_replicas replicas = {engine, shard->first, candidates, now};
    sp_read_from rule = visit.step->read_from;
    double answer = now;
    for (uint32_t n = 0; n < shard->pool->read_quorum; n++) {
        const uint32_t pick = sp_choose(rule, count, sp_call_draw(visit.stream, n, SP_DRAW_REPLICA),
                                        sp_replica_load, &replicas);
        answer = sp_later(answer, sp_send_call(engine, &visit, shard->first + candidates[pick], n,
                                               now, SP_HAS_ALL));
        candidates[pick] = candidates[--count];
        if (rule == SP_READ_PRIMARY) rule = SP_READ_RANDOM;
    }
    return answer;
}

/* Counting from 1. It reorders the times. */
static double nth_earliest(double *times, uint32_t count, uint32_t n)
{
    return n == 1 ? gsl_stats_min(times, 1, count) : gsl_stats_select(times, 1, count, n - 1);
}

double sp_write(sp_engine *engine, sp_visit visit, uint32_t request, double now)
{
    const sp_cluster *const cluster = &engine->model->cluster;
    const sp_shard *const shard = &cluster->shard[visit.shard];
    const sp_pool *const pool = shard->pool;
    if (cluster->leaderless) {
        for (uint32_t r = 0; r < pool->replicas; r++)
            engine->times[r] = sp_send_call(engine, &visit, shard->first + r, r, now, SP_HAS_ALL);
        return nth_earliest(engine->times, pool->replicas, pool->write_quorum);
    }
    const double end =
        sp_admit(engine, &visit, &engine->machines[shard->first], 0, now, SP_HAS_ALL);
    const double network = sp_add_network(engine, &visit, 0, 0);
    sp_log_call(engine, &visit, end + network - now, SP_ANSWERED);
    if (pool->replicas > 1) {
        const uint32_t id = sp_record_take(&engine->copies);
        *(sp_copy *)sp_record(&engine->copies, id) = (sp_copy){visit, network, request};
        engine->measured_open += visit.cell < SP_UNMEASURED;
        sp_agenda_add(&engine->agenda, (sp_event){end, visit.order, SP_EVENT_COPY, id});
    }
    return request == SP_NONE ? end + network : SP_PENDING;
}

void sp_copy_to_followers(sp_engine *engine, uint32_t id, double now)
{
    const sp_copy copy = *(sp_copy *)sp_record(&engine->copies, id);
    sp_record_give(&engine->copies, id);
    engine->measured_open -= copy.visit.cell < SP_UNMEASURED;
    const sp_shard *const shard = &engine->model->cluster.shard[copy.visit.shard];
    const sp_pool *const pool = shard->pool;
    for (uint32_t r = 1; r < pool->replicas; r++) {
        const double end =
            sp_admit(engine, &copy.visit, &engine->machines[shard->first + r], r, now, SP_HAS_ALL);
        sp_log_call(engine, &copy.visit, end - now, SP_FOLLOWER_COPY);
        engine->times[r - 1] = sp_add_network(engine, &copy.visit, r, end);
    }
    if (copy.request == SP_NONE) return;
    sp_leg_answered(engine, copy.request,
                    nth_earliest(engine->times, pool->replicas - 1, pool->write_quorum - 1) +
                        copy.network,
                    now);
}
