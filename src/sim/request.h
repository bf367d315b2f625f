/* A request's way through its steps. It goes as far as the replies are known, and leaves an event
 * only where something new must start later. Private to the engine. */
#ifndef SP_SIM_REQUEST_H
#define SP_SIM_REQUEST_H

#include "sim/errand.h"

#include <math.h>

/* In replies.c: */
void sp_go_on_from(sp_engine *engine, sp_request request, double now);
/* A reply that is known, but must wait its turn among those that are not. */
void sp_post_reply(sp_engine *engine, uint32_t request, uint64_t order, sp_reply reply);
/* A step comes after all that the one before does at that instant, such as passing a write on. */
void sp_schedule_step(sp_engine *engine, const sp_request *request);

/* In special_steps.c: */
/* For the steps that do not simply send all their legs and wait for them. */
sp_request sp_ask_in_its_own_way(sp_engine *engine, sp_request request, sp_errand *errand,
                                 uint32_t count, double now);
sp_request sp_take_special_step(sp_engine *engine, sp_request request, const sp_step *step,
                                double now);
/* After a saga's leg: undoes those before it if it failed, and forgets the saga once it is over. */
sp_request sp_review_saga(sp_engine *engine, sp_request request, double now);
sp_timed *sp_flight_of(sp_engine *engine, const sp_request *request, const sp_step *step,
                       double now);

SP_INLINE uint32_t sp_request_rank(const sp_step *step, const sp_request *request)
{
    return sp_rank_for(step, request->tenant, request->traced, request->stream);
}

/* The request's record, which it gets now if it has none. */
SP_INLINE sp_parked *sp_request_record(sp_engine *engine, sp_request *request)
{
    if (request->id != SP_NONE) return sp_record(&engine->requests, request->id);
    request->id = sp_record_take(&engine->requests);
    engine->measured_open += request->cell < SP_UNMEASURED;
    sp_parked *const record = sp_record(&engine->requests, request->id);
    record->turn = ++engine->turns;
    record->sharer = SP_NONE;
    return record;
}

/* Leaves a request in its record, for an event to take up. */
SP_INLINE void sp_park(sp_engine *engine, sp_request *request)
{
    sp_parked *const record = sp_request_record(engine, request);
    if (request->traced && request->traced != record->traced) {
        memcpy(record->traced, request->traced, sizeof record->traced);
        request->traced = record->traced;
    }
    record->request = *request;
}

/* Sends a leg's first attempt. A leg whose reply is not yet known adds to `request->needed`, and
 * stands meanwhile as answered now. */
SP_INLINE sp_reply sp_send_leg(sp_engine *engine, sp_request *request, sp_errand *errand,
                               sp_leg leg, double now, unsigned traits)
{
    errand->leg = leg;
    errand->visit.rank = leg.rank;
    errand->tried_members = errand->tried_replicas = 0;
    sp_attempt(engine, errand, now, traits);
    if (traits & SP_HAS_MEMBERS && leg.copied) request->shards += leg.count - 1U;
    if (!SP_RARELY(!sp_settles(engine, errand, now, traits))) return errand->reply;
    errand->turn = sp_request_record(engine, request)->turn;
    errand->request = request->id;
    sp_keep_errand(engine, errand, now);
    request->needed++;
    return (sp_reply){now, SP_ANSWERED};
}

SP_INLINE void sp_move_to_next_leg(sp_visit *visit)
{
    visit->stream = sp_leg_stream(visit->stream, 1);
    visit->order++;
}

SP_INLINE void sp_ask_shards(sp_engine *engine, sp_request *request, const sp_step *step,
                             double now, unsigned traits)
{
    const uint64_t stream = sp_step_stream(step, request->stream);
    /* Its other members are set before they are read, and clearing them all would take long. */
    sp_errand errand;
    errand.retries = 0;
    errand.visit = (sp_visit){.step = step,
                              .stream = stream,
                              .order = sp_order_of(request, request->step - 1),
                              .scale = 1,
                              .deadline = INFINITY,
                              .cell = request->cell};
    if (!(traits & SP_HAS_FANOUT) || step->entries) {
        const sp_placement *const placement = &step->dataset->placement;
        const uint32_t width = traits & SP_HAS_MEMBERS ? placement->width : 1;
        request->shards++;
        request->reply =
            sp_send_leg(engine, request, &errand,
                        sp_member_leg(step, placement, request->tenant,
                                      &step->entries[(size_t)request->tenant * width], width),
                        now, traits);
        return;
    }
    if (traits & SP_HAS_STEPS) engine->finder.now = now;
    /* Requests that are let in together, or that a stall releases, may each fan out widely. */
    if (sp_may_leave_events(traits) && SP_RARELY(sp_pending(engine) >= SP_MOST_PENDING_MIDWAY)) {
        request->reply = (sp_reply){now, SP_DROPPED};
        return;
    }
    const uint32_t count =
        sp_find_legs(&engine->finder, step, sp_request_rank(step, request), stream);
    const sp_leg *const legs = engine->finder.legs;
    if (step->split) errand.visit.scale = 1.0 / count;
    if (traits & SP_HAS_STEPS && count > 1 &&
        (step->transaction || sp_legs_needed(step, count) < count)) {
        *request = sp_ask_in_its_own_way(engine, *request, &errand, count, now);
        return;
    }
    sp_reply reply = {now, SP_ANSWERED};
    request->shards += count;
    for (const sp_leg *leg = legs; leg < legs + count; leg++) {
        reply = sp_worse(reply, sp_send_leg(engine, request, &errand, *leg, now, traits), traits);
        sp_move_to_next_leg(&errand.visit);
    }
    request->reply = reply;
    if (SP_RARELY(request->needed && reply.outcome != SP_ANSWERED)) {
        sp_post_reply(engine, request->id, errand.visit.order, reply);
        request->needed++;
    }
}

/* A write waits at the router while its key is being cut over. */
SP_INLINE double sp_after_cutover(const sp_step *step, const sp_request *request)
{
    if (!step->migration || !step->write || step->target != SP_TO_OWNERS) return request->reply.at;
    return sp_unpaused_at(step->migration, sp_request_rank(step, request), request->reply.at);
}

SP_INLINE void sp_finish(sp_engine *engine, const sp_request *request, unsigned traits)
{
    if (!(traits & SP_HAS_STEPS) || request->role == SP_AWAITED) {
        sp_log_answer(engine, request, request->reply, traits);
    } else if (request->role == SP_LATER && request->reply.outcome == SP_ANSWERED) {
        sp_log(engine,
               (sp_call){(float)(request->reply.at - request->arrival), 0, request->cell,
                         SP_LATER_DONE},
               traits);
    }
    if (request->id == SP_NONE) return;
    sp_record_give(&engine->requests, request->id);
    engine->measured_open -= request->cell < SP_UNMEASURED;
}

/* Takes steps from `request->step` on, where the one before ends with `request->reply`. */
SP_INLINE void sp_go_on(sp_engine *engine, sp_request *request, double now, unsigned traits)
{
    const sp_step *const steps = engine->steps[request->query];
    if (!(traits & SP_HAS_STEPS))
        sp_ask_shards(engine, request, &steps[request->step++], now, traits);
    while (traits & SP_HAS_STEPS && !request->needed) {
        if (SP_RARELY(request->role == SP_UNDO)) {
            request->reply.outcome = SP_ANSWERED;
        } else if (SP_RARELY(request->saga_leg)) {
            *request = sp_review_saga(engine, *request, now);
        }
        if (request->reply.outcome != SP_ANSWERED || request->step == request->end_step) break;
        if (SP_RARELY(engine->model->migration))
            request->reply.at = sp_after_cutover(&steps[request->step], request);
        if (request->reply.at > now) {
            sp_park(engine, request);
            sp_schedule_step(engine, request);
            return;
        }
        const sp_step *const step = &steps[request->step++];
        if (SP_RARELY(!sp_asks_shards(step) || step->coalesced)) {
            *request = sp_take_special_step(engine, *request, step, now);
        } else {
            sp_ask_shards(engine, request, step, now, traits);
        }
    }
    if (sp_may_leave_events(traits) && request->needed) {
        sp_park(engine, request);
    } else {
        sp_finish(engine, request, traits);
    }
}

#endif
