#include "sim/errand.h"

#include <math.h>

static void add_read(sp_reads *reads, sp_reply reply, uint32_t replica)
{
    const bool is_worst = sp_is_worse(reply, reads->worst);
    if (is_worst || sp_is_worse(reply, reads->runner_up))
        reads->runner_up = is_worst ? reads->worst : reply;
    if (is_worst) reads->worst = reply;
    reads->replicas |= sp_bit(replica);
}

sp_reads sp_read_some(sp_engine *engine, sp_visit visit, uint64_t tried, double now)
{
    const sp_cluster *const cluster = &engine->model->cluster;
    const uint32_t quorum = cluster->shard[visit.shard].pool->read_quorum;
    sp_read_from rule = visit.step->read_from;
    sp_replicas replicas = sp_live_replicas(
        engine, visit.shard, rule == SP_READ_PRIMARY && !cluster->leaderless ? 0 : tried, now);
    if (replicas.count < quorum) replicas = sp_live_replicas(engine, visit.shard, 0, now);
    sp_reads reads = {{now, SP_ANSWERED}, {now, SP_ANSWERED}, 0};
    for (uint32_t n = 0; n < quorum; n++) {
        const uint32_t replica =
            sp_take_replica(&replicas, rule, sp_call_draw(visit.stream, n, SP_DRAW_REPLICA));
        add_read(&reads, sp_send_call(engine, &visit, replicas.first + replica, n, now, SP_HAS_ALL),
                 replica);
        if (rule == SP_READ_PRIMARY) rule = SP_READ_RANDOM;
    }
    return reads;
}

/* Leaves the event that a recorded errand needs next, if its attempt has not settled it. */
static void await(sp_engine *engine, uint32_t id, double sent)
{
    const sp_errand *const errand = sp_record(&engine->errands, id);
    if (errand->copies) {
        for (uint32_t i = 0; i < errand->copies; i++)
            ((sp_passing *)sp_record(&engine->copies, engine->awaited_copies[i]))->errand = id;
    } else if (sp_needs_hedge(errand, sent)) {
        sp_schedule(engine, sent + errand->visit.step->hedge_after, errand->visit.order,
                    SP_EVENT_HEDGE, id);
    } else {
        sp_schedule(engine, errand->reply.at, errand->visit.order, SP_EVENT_FAILED, id);
    }
}

void sp_keep_errand(sp_engine *engine, const sp_errand *errand, double sent)
{
    const uint32_t id = sp_record_take(&engine->errands);
    *(sp_errand *)sp_record(&engine->errands, id) = *errand;
    await(engine, id, sent);
}

/* Once an attempt's reply is known for good. */
static void conclude(sp_engine *engine, uint32_t id, double now)
{
    sp_errand *const errand = sp_record(&engine->errands, id);
    if (sp_is_last_attempt(engine, errand)) {
        sp_leg_ended(engine, id, now);
    } else {
        sp_schedule(engine, errand->reply.at, errand->visit.order, SP_EVENT_FAILED, id);
    }
}

/* NULL, and the errand is gone, if its step no longer waits for it. */
static sp_errand *still_wanted(sp_engine *engine, uint32_t id)
{
    sp_errand *const errand = sp_record(&engine->errands, id);
    if (!sp_is_orphan(engine, errand)) return errand;
    sp_record_give(&engine->errands, id);
    return NULL;
}

static sp_reply better(sp_reply a, sp_reply b)
{
    return sp_is_worse(a, b) ? b : a;
}

/* One more call to a spare replica stands in for the quorum's worst. Without one, another of the
 * leg's shards is read whole. Returns false if all are shunned or down. */
static bool hedge(sp_engine *engine, sp_errand *errand, uint64_t shunned_replicas,
                  uint64_t shunned_members, double now)
{
    sp_visit visit = errand->visit;
    const sp_step *const step = visit.step;
    const uint32_t n = engine->model->cluster.shard[visit.shard].pool->read_quorum;
    sp_replicas spare = sp_live_replicas(engine, visit.shard, shunned_replicas, now);
    visit.flags |= SP_CALL_EXTRA;
    if (spare.count) {
        const sp_rate_cap cap = engine->model->cluster.caps[false];
        const uint32_t replica = sp_take_replica(
            &spare, step->read_from == SP_READ_PRIMARY ? SP_READ_RANDOM : step->read_from,
            sp_call_draw(visit.stream, n, SP_DRAW_REPLICA));
        const bool allowed =
            cap.gap == 0 || sp_take_token(cap, &engine->shard_caps[2 * (size_t)visit.shard], now);
        const sp_reply reply =
            allowed ? sp_send_call(engine, &visit, spare.first + replica, n, now, SP_HAS_ALL)
                    : sp_fail_at_once(engine, &visit, now);
        errand->tried_replicas |= sp_bit(replica);
        errand->reply = better(errand->reply, sp_worse(errand->runner_up, reply, SP_HAS_ALL));
        return true;
    }
    const uint32_t member = sp_choose_member(engine, step, errand->leg, shunned_members,
                                             sp_call_draw(visit.stream, n, SP_DRAW_MEMBER), now);
    if (member == SP_NONE) return false;
    errand->tried_members |= sp_bit(member);
    visit.shard = errand->leg.shards[member];
    visit.stream = sp_member_stream(visit.stream, member);
    const bool accepted = sp_shard_accepts(engine, step, visit.shard, now, SP_HAS_ALL);
    errand->reply = better(errand->reply, accepted ? sp_read_some(engine, visit, 0, now).worst
                                                   : sp_fail_at_once(engine, &visit, now));
    return true;
}

void sp_on_hedge(sp_engine *engine, uint32_t id, double now)
{
    sp_errand *const errand = still_wanted(engine, id);
    if (!errand) return;
    /* Like a retry, it only prefers what earlier attempts have not tried. */
    if (!hedge(engine, errand, errand->tried_replicas, errand->tried_members, now))
        hedge(engine, errand, errand->asked_replicas, sp_bit(errand->member), now);
    conclude(engine, id, now);
}

void sp_on_failed(sp_engine *engine, uint32_t id, double now)
{
    const sp_client *const client = &engine->model->client;
    sp_errand *const errand = still_wanted(engine, id);
    if (!errand) return;
    if (engine->retry_tokens < 1) {
        sp_leg_ended(engine, id, now);
        return;
    }
    engine->retry_tokens--;
    errand->visit.stream = sp_retry_stream(errand->visit.stream);
    errand->visit.flags |= SP_CALL_EXTRA;
    const double backoff = ldexp(client->backoff, (int)fmin(errand->retries++, 30)) *
                           sp_uniform(sp_draw(errand->visit.stream, SP_DRAW_CHANCE));
    sp_schedule(engine, now + backoff, errand->visit.order, SP_EVENT_RETRY, id);
}

void sp_on_retry(sp_engine *engine, uint32_t id, double now)
{
    sp_errand *const errand = still_wanted(engine, id);
    if (!errand) return;
    sp_attempt(engine, errand, now, SP_HAS_ALL);
    if (sp_settles(engine, errand, now, SP_HAS_ALL)) {
        sp_leg_ended(engine, id, now);
    } else {
        await(engine, id, now);
    }
}

/* A transaction is over when every commit is, and has failed if any has. */
void sp_on_copied(sp_engine *engine, uint32_t id, sp_reply reply, double now)
{
    sp_errand *const errand = sp_record(&engine->errands, id);
    errand->reply.at = sp_later(errand->reply.at, reply.at);
    if (reply.outcome != SP_ANSWERED) errand->reply.outcome = reply.outcome;
    if (--errand->copies == 0 && still_wanted(engine, id)) conclude(engine, id, now);
}
