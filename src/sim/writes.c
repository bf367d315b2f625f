/* A write at one shard: to every replica at once, or to the primary and then its followers. */
#include "sim/errand.h"

static sp_reply write_leaderless(sp_engine *engine, const sp_visit *visit, double now)
{
    const sp_shard *const shard = &engine->model->cluster.shard[visit->shard];
    uint32_t count = 0;
    for (uint32_t r = 0; r < shard->pool->replicas; r++)
        if (sp_is_up(&engine->machines[shard->first + r], now))
            engine->call_replies[count++] =
                sp_send_call(engine, visit, shard->first + r, r, now, SP_HAS_ALL);
    return sp_reply_of_some(engine, engine->call_replies, count, shard->pool->write_quorum);
}

sp_written sp_pass_on(sp_engine *engine, const sp_visit *visit, uint32_t primary, sp_reply end,
                      sp_written so_far, double now)
{
    const sp_pool *const pool = engine->model->cluster.shard[visit->shard].pool;
    const bool done = end.outcome == SP_ANSWERED;
    const double network = done ? sp_add_network(engine, visit, primary, 0) : 0;
    const bool waits = done && pool->write_quorum > 1;
    sp_called(engine, visit, (sp_reply){end.at + network, end.outcome}, now, SP_HAS_ALL);
    so_far.reply.at = sp_later(so_far.reply.at, waits ? end.at : end.at + network);
    if (!done) so_far.reply.outcome = end.outcome;
    if (!done || pool->replicas == 1) return so_far;
    const uint32_t id = sp_record_take(&engine->copies);
    *(sp_passing *)sp_record(&engine->copies, id) = (sp_passing){*visit, network, primary, SP_NONE};
    engine->measured_open += visit->cell < SP_UNMEASURED;
    sp_schedule(engine, end.at, visit->order, SP_EVENT_COPY, id);
    if (waits) engine->awaited_copies[so_far.copies++] = id;
    return so_far;
}

static sp_written write_after(sp_engine *engine, const sp_visit *visit, uint32_t copies, double now)
{
    const sp_cluster *const cluster = &engine->model->cluster;
    if (cluster->leaderless) return (sp_written){write_leaderless(engine, visit, now), 0};
    const uint32_t primary = sp_primary_of(engine, visit->shard, now, SP_HAS_ALL);
    sp_machine *const machine = &engine->machines[cluster->shard[visit->shard].first + primary];
    if (sp_refuses(engine, visit, machine, primary, now, SP_HAS_ALL))
        return (sp_written){sp_fail_at_once(engine, visit, now), 0};
    return sp_pass_on(engine, visit, primary,
                      sp_admit(engine, visit, machine, primary, now, SP_HAS_ALL),
                      (sp_written){{now, SP_ANSWERED}, copies}, now);
}

sp_written sp_write(sp_engine *engine, sp_visit visit, double now)
{
    return write_after(engine, &visit, 0, now);
}

void sp_copy_to_members(sp_engine *engine, sp_visit visit, sp_leg leg, double now)
{
    const uint32_t awaited = visit.shard;
    const uint64_t stream = visit.stream;
    for (uint32_t i = 0; i < leg.count; i++) {
        visit.shard = leg.shards[i];
        visit.stream = sp_member_stream(stream, i);
        if (visit.shard == awaited || !sp_can_serve(engine, visit.step, visit.shard, now)) continue;
        if (sp_shard_accepts(engine, visit.step, visit.shard, now, SP_HAS_ALL)) {
            /* Past the awaited write's own place among the awaited copies. */
            write_after(engine, &visit, 1, now);
        } else {
            sp_fail_at_once(engine, &visit, now);
        }
    }
}

void sp_on_copy(sp_engine *engine, uint32_t id, double now)
{
    const sp_passing copy = *(sp_passing *)sp_record(&engine->copies, id);
    const sp_visit *const visit = &copy.visit;
    const sp_shard *const shard = &engine->model->cluster.shard[visit->shard];
    sp_record_give(&engine->copies, id);
    engine->measured_open -= visit->cell < SP_UNMEASURED;
    uint32_t count = 0;
    for (uint32_t r = 0; r < shard->pool->replicas; r++) {
        sp_machine *const follower = &engine->machines[shard->first + r];
        if (r == copy.primary) continue;
        sp_reply reply = sp_is_up(follower, now)
                             ? sp_admit(engine, visit, follower, r, now, SP_HAS_ALL)
                             : (sp_reply){now, SP_FAILED};
        if (reply.outcome == SP_ANSWERED) {
            sp_log(engine,
                   (sp_call){(float)(reply.at - now), visit->shard, visit->cell, SP_FOLLOWER_COPY},
                   SP_HAS_ALL);
            reply.at = sp_add_network(engine, visit, r, reply.at);
        }
        engine->call_replies[count++] = reply;
    }
    if (copy.errand == SP_NONE) return;
    sp_reply reply =
        sp_reply_of_some(engine, engine->call_replies, count, shard->pool->write_quorum - 1);
    reply.at += copy.network;
    sp_on_copied(engine, copy.errand, reply, now);
}
