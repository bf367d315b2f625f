/* A leg's attempts: the calls that each makes at its shard, and the hedge, timeout or retry that
 * follows. Private to the engine. */
#ifndef SP_SIM_ERRAND_H
#define SP_SIM_ERRAND_H

#include "sim/routing.h"

/* What some reads of one shard came to. */
typedef struct sp_reads {
    sp_reply worst, runner_up;
    uint64_t replicas;
} sp_reads;

/* In errand.c. A read of a quorum of replicas, preferring those that are not yet tried: */
sp_reads sp_read_some(sp_engine *engine, sp_visit visit, uint64_t tried, double now);
void sp_on_hedge(sp_engine *engine, uint32_t id, double now);
void sp_on_failed(sp_engine *engine, uint32_t id, double now);
void sp_on_retry(sp_engine *engine, uint32_t id, double now);
/* The followers of one of an errand's writes have been heard from. */
void sp_on_copied(sp_engine *engine, uint32_t id, sp_reply reply, double now);
/* Keeps an errand until its reply is known. */
void sp_keep_errand(sp_engine *engine, const sp_errand *errand, double sent);

/* In writes.c. These add to engine->awaited_copies, and to `copies`, each write whose followers
 * must answer too, in which case the reply holds only when the primary is done. */
typedef struct sp_written {
    sp_reply reply;
    uint32_t copies;
} sp_written;

sp_written sp_write(sp_engine *engine, sp_visit visit, double now);
/* The writes to the rest of a leg's shards, which nothing waits for. */
void sp_copy_to_members(sp_engine *engine, sp_visit visit, sp_leg leg, double now);
/* After a primary has run a write, until `end`. */
sp_written sp_pass_on(sp_engine *engine, const sp_visit *visit, uint32_t primary, sp_reply end,
                      sp_written so_far, double now);
void sp_on_copy(sp_engine *engine, uint32_t id, double now);
/* In two_phase.c. A whole transaction is one errand, whose leg has a key and no shards. */
sp_written sp_commit_in_two_phases(sp_engine *engine, sp_visit visit, uint32_t retries, double now);
size_t sp_participant_size(void);

/* In replies.c and requests.c: */
void sp_leg_ended(sp_engine *engine, uint32_t errand, double now);
void sp_on_reply(sp_engine *engine, uint32_t errand, double now);
void sp_on_step(sp_engine *engine, uint32_t request, double now);
void sp_start_requests(sp_engine *engine, const sp_arrivals *block, uint64_t first_number);

/* In saturation.c. A request that is dropped still counts as the work it would have brought. */
bool sp_is_saturated(sp_engine *engine, double now);
void sp_drop(sp_engine *engine, sp_request request);

SP_INLINE size_t sp_pending(const sp_engine *engine)
{
    return engine->requests.live + engine->errands.live + engine->copies.live + engine->ends_held;
}

SP_INLINE bool sp_is_orphan(const sp_engine *engine, const sp_errand *errand)
{
    return ((const sp_parked *)sp_record(&engine->requests, errand->request))->turn != errand->turn;
}

SP_INLINE void sp_aim_errand(sp_engine *engine, sp_errand *errand, double now, unsigned traits)
{
    uint32_t member = 0;
    if (traits & SP_HAS_MEMBERS && errand->leg.count > 1) {
        const sp_step *const step = errand->visit.step;
        const uint64_t bits = sp_draw(errand->visit.stream, SP_DRAW_MEMBER);
        member = sp_choose_member(engine, step, errand->leg,
                                  errand->leg.copied ? 0 : errand->tried_members, bits, now);
        if (member == SP_NONE) member = sp_choose_member(engine, step, errand->leg, 0, bits, now);
        if (member == SP_NONE) member = 0;
        if (errand->leg.shards[member] != errand->visit.shard) errand->tried_replicas = 0;
    }
    errand->member = member;
    errand->tried_members |= sp_bit(member);
    errand->visit.shard = errand->leg.shards[member];
}

SP_INLINE void sp_read(sp_engine *engine, sp_errand *errand, double now, unsigned traits)
{
    const sp_visit *const visit = &errand->visit;
    if (!(traits & SP_HAS_COPIES)) {
        errand->reply = sp_send_call(engine, visit, visit->shard, 0, now, traits);
        return;
    }
    const sp_shard *const shard = &engine->model->cluster.shard[visit->shard];
    const bool may_be_down = traits & SP_HAS_FAULTS && engine->model->incidents.machines;
    if (SP_RARELY(shard->pool->read_quorum > 1 || errand->tried_replicas || may_be_down)) {
        const sp_reads reads = sp_read_some(engine, *visit, errand->tried_replicas, now);
        errand->reply = reads.worst;
        errand->runner_up = reads.runner_up;
        errand->asked_replicas = reads.replicas;
        errand->tried_replicas |= reads.replicas;
        return;
    }
    /* Every replica is a candidate, so no list of them is needed. */
    const sp_read_from rule = visit->step->read_from;
    const uint64_t bits = sp_call_draw(visit->stream, 0, SP_DRAW_REPLICA);
    const uint32_t replica = rule == SP_READ_PRIMARY ? 0
                             : rule == SP_READ_RANDOM
                                 ? sp_below(bits, shard->pool->replicas)
                                 : sp_choose_by_load(engine, shard, rule, bits, now);
    errand->asked_replicas = errand->tried_replicas = sp_bit(replica);
    errand->reply = sp_send_call(engine, visit, shard->first + replica, 0, now, traits);
}

/* Sends an attempt's calls, and leaves in the errand what is known of its reply. */
SP_INLINE void sp_attempt(sp_engine *engine, sp_errand *errand, double now, unsigned traits)
{
    const sp_step *const step = errand->visit.step;
    if (traits & SP_HAS_CLIENT) errand->visit.deadline = now + engine->timeout;
    errand->runner_up = (sp_reply){now, SP_ANSWERED};
    errand->copies = 0;
    sp_written written;
    if (traits & SP_HAS_STEPS && SP_RARELY(!errand->leg.count)) {
        written = sp_commit_in_two_phases(engine, errand->visit, errand->retries, now);
    } else {
        sp_aim_errand(engine, errand, now, traits);
        if (SP_RARELY(!sp_shard_accepts(engine, step, errand->visit.shard, now, traits))) {
            errand->reply = sp_fail_at_once(engine, &errand->visit, now);
            return;
        }
        /* On a lone machine, a write is one call like any other. */
        if (!(traits & SP_HAS_COPIES) || !step->write) {
            sp_read(engine, errand, now, traits);
            return;
        }
        written = sp_write(engine, errand->visit, now);
        if (traits & SP_HAS_MEMBERS && errand->leg.copied)
            sp_copy_to_members(engine, errand->visit, errand->leg, now);
    }
    errand->reply = written.reply;
    errand->copies =
        traits & SP_HAS_CLIENT && written.reply.at > errand->visit.deadline ? 0 : written.copies;
}

/* Gives up on an attempt at its deadline. Returns whether the leg has ended with that reply. */
SP_INLINE bool sp_is_last_attempt(const sp_engine *engine, sp_errand *errand)
{
    if (SP_RARELY(errand->reply.at > errand->visit.deadline))
        errand->reply = (sp_reply){errand->visit.deadline, SP_TIMED_OUT};
    return errand->reply.outcome == SP_ANSWERED || errand->retries == engine->model->client.retries;
}

SP_INLINE bool sp_needs_hedge(const sp_errand *errand, double sent)
{
    const double hedge_at = sent + errand->visit.step->hedge_after;
    return errand->reply.at > hedge_at && hedge_at < errand->visit.deadline;
}

/* Whether the attempt that was just sent settles the leg. If not, it needs sp_keep_errand. */
SP_INLINE bool sp_settles(const sp_engine *engine, sp_errand *errand, double sent, unsigned traits)
{
    if (traits & (SP_HAS_COPIES | SP_HAS_STEPS) && errand->copies) return false;
    return !(traits & SP_HAS_CLIENT) ||
           (!sp_needs_hedge(errand, sent) && sp_is_last_attempt(engine, errand));
}

#endif
