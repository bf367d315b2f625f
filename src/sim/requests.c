/* A request's way through its steps. It goes as far as the replies are known, and leaves an event
 * only where something new must start later. */

#include "sim/errand.h"

#include <math.h>

static void go_on_from(sp_engine *engine, sp_request request, double now);

SP_INLINE uint32_t rank_for(const sp_step *step, const sp_request *request)
{
    return sp_rank_for(step, request->tenant, request->traced, request->stream);
}

/* The request's record, which it gets now if it has none. */
SP_INLINE sp_parked *record_of(sp_engine *engine, sp_request *request)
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
SP_INLINE void park(sp_engine *engine, sp_request *request)
{
    sp_parked *const record = record_of(engine, request);
    if (request->traced && request->traced != record->traced) {
        memcpy(record->traced, request->traced, sizeof record->traced);
        request->traced = record->traced;
    }
    record->request = *request;
}

/* A reply that is known, but must wait its turn among those that are not. */
static void post_reply(sp_engine *engine, uint32_t request, uint64_t order, sp_reply reply)
{
    const uint32_t id = sp_record_take(&engine->errands);
    *(sp_errand *)sp_record(&engine->errands, id) =
        (sp_errand){.reply = reply,
                    .request = request,
                    .turn = ((sp_parked *)sp_record(&engine->requests, request))->turn};
    sp_schedule(engine, reply.at, order, SP_EVENT_REPLY, id);
}

/* Sends a leg's first attempt. A leg whose reply is not yet known adds to `request->needed`, and
 * stands meanwhile as answered now. */
SP_INLINE sp_reply send_leg(sp_engine *engine, sp_request *request, sp_errand *errand, sp_leg leg,
                            double now, unsigned traits)
{
    errand->leg = leg;
    errand->visit.rank = leg.rank;
    errand->tried_members = errand->tried_replicas = 0;
    sp_attempt(engine, errand, now, traits);
    if (traits & SP_HAS_MEMBERS && leg.copied) request->shards += leg.count - 1U;
    if (!SP_RARELY(!sp_settles(engine, errand, now, traits))) return errand->reply;
    errand->turn = record_of(engine, request)->turn;
    errand->request = request->id;
    sp_keep_errand(engine, errand, now);
    request->needed++;
    return (sp_reply){now, SP_ANSWERED};
}

SP_INLINE void move_to_next_leg(sp_visit *visit)
{
    visit->stream = sp_leg_stream(visit->stream, 1);
    visit->order++;
}

/* For a step that can spare some legs. */
static sp_request wait_for_some(sp_engine *engine, sp_request request, sp_errand *errand,
                                uint32_t count, double now)
{
    uint32_t known = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t pending = request.needed;
        engine->leg_replies[known] =
            send_leg(engine, &request, errand, engine->finder.legs[i], now, SP_HAS_ALL);
        known += request.needed == pending;
        move_to_next_leg(&errand->visit);
    }
    const uint32_t needed = sp_legs_needed(errand->visit.step, count);
    if (known == count) {
        request.reply = sp_reply_of_some(engine, engine->leg_replies, count, needed);
        return request;
    }
    request.needed = needed;
    request.spare = count - needed;
    request.counts_replies = true;
    for (uint32_t i = 0; i < known; i++)
        post_reply(engine, request.id, errand->visit.order, engine->leg_replies[i]);
    return request;
}

/* A saga stays at its step until its last leg is sent, and its undoing goes back the same way. */
static sp_request take_saga_leg(sp_engine *engine, sp_request request, sp_errand *errand,
                                uint32_t count, double now)
{
    const bool undoing = request.role == SP_UNDO;
    const uint32_t leg = undoing ? --request.saga_leg : request.saga_leg++;
    errand->visit.stream = sp_leg_stream(errand->visit.stream, undoing ? count + leg : leg);
    errand->visit.order += leg;
    request.shards++;
    request.saga_step = request.step - 1;
    request.step -= undoing ? leg > 0 : leg + 1 < count;
    request.reply = send_leg(engine, &request, errand, engine->finder.legs[leg], now, SP_HAS_ALL);
    return request;
}

/* For the steps that do not simply send all their legs and wait for them. */
static sp_request ask_in_its_own_way(sp_engine *engine, sp_request request, sp_errand *errand,
                                     uint32_t count, double now)
{
    if (errand->visit.step->transaction == SP_SAGA)
        return take_saga_leg(engine, request, errand, count, now);
    request.shards += count;
    if (errand->visit.step->transaction != SP_TWO_PHASE)
        return wait_for_some(engine, request, errand, count, now);
    request.reply =
        send_leg(engine, &request, errand, (sp_leg){.rank = rank_for(errand->visit.step, &request)},
                 now, SP_HAS_ALL);
    return request;
}

SP_INLINE void ask_shards(sp_engine *engine, sp_request *request, const sp_step *step, double now,
                          unsigned traits)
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
            send_leg(engine, request, &errand,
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
    const uint32_t count = sp_find_legs(&engine->finder, step, rank_for(step, request), stream);
    const sp_leg *const legs = engine->finder.legs;
    if (step->split) errand.visit.scale = 1.0 / count;
    if (traits & SP_HAS_STEPS && count > 1 &&
        (step->transaction || sp_legs_needed(step, count) < count)) {
        *request = ask_in_its_own_way(engine, *request, &errand, count, now);
        return;
    }
    sp_reply reply = {now, SP_ANSWERED};
    request->shards += count;
    for (const sp_leg *leg = legs; leg < legs + count; leg++) {
        reply = sp_worse(reply, send_leg(engine, request, &errand, *leg, now, traits), traits);
        move_to_next_leg(&errand.visit);
    }
    request->reply = reply;
    if (SP_RARELY(request->needed && reply.outcome != SP_ANSWERED)) {
        post_reply(engine, request->id, errand.visit.order, reply);
        request->needed++;
    }
}

static sp_timed *flight_of(sp_engine *engine, const sp_request *request, const sp_step *step,
                           double now)
{
    const sp_query_spec *const first = engine->model->queries->spec;
    const uint64_t read =
        (uint64_t)(step->spec - first + 1) << 1 | (step->dataset->indexed != NULL);
    return sp_timed_entry(&engine->reads_in_flight, read << 32 | rank_for(step, request), now);
}

/* Shares the answer of a like read that is in flight, or makes one that others may share. */
static sp_request read_coalesced(sp_engine *engine, sp_request request, const sp_step *step,
                                 double now)
{
    const sp_timed flight = *flight_of(engine, &request, step, now);
    if (flight.until <= now) {
        ask_shards(engine, &request, step, now, SP_HAS_ALL);
        sp_timed *const mine = flight_of(engine, &request, step, now);
        *mine = (sp_timed){mine->key, request.needed ? INFINITY : request.reply.at,
                           request.reply.outcome, request.id};
    } else if (flight.until < INFINITY) {
        request.reply = (sp_reply){flight.until, flight.outcome};
    } else {
        sp_parked *const leader = sp_record(&engine->requests, flight.holder);
        record_of(engine, &request)->sharer = leader->sharer;
        leader->sharer = request.id;
        request.needed = 1;
    }
    return request;
}

/* The directory or the cache takes a draw of its time, with no queue. */
static sp_reply ask_service(const sp_engine *engine, const sp_request *request, const sp_step *step,
                            double now)
{
    const sp_period *const timetable =
        engine->model->incidents.services[step->target == SP_TO_CACHE ? SP_CACHE : SP_DIRECTORY];
    const double time =
        sp_sample(step->service, sp_draw(sp_step_stream(step, request->stream), SP_DRAW_SERVICE));
    if (!timetable) return (sp_reply){now + time, SP_ANSWERED};
    const sp_work_done done = sp_work_through(sp_period_at(timetable, now), now, time);
    return (sp_reply){sp_later(done.at, now), done.failed ? SP_FAILED : SP_ANSWERED};
}

/* A request that nothing waits for, over some of this one's steps. */
static sp_request offshoot(sp_request request, sp_role role, uint32_t step, uint32_t end_step)
{
    request.arrival = request.reply.at;
    request.reply.outcome = SP_ANSWERED;
    request.role = (uint8_t)role;
    request.step = step;
    request.end_step = end_step;
    request.id = SP_NONE;
    return request;
}

static sp_request take_special_step(sp_engine *engine, sp_request request, const sp_step *step,
                                    double now)
{
    if (sp_asks_shards(step)) return read_coalesced(engine, request, step, now);
    bool through = sp_lets_through(step, request.tenant, request.traced, request.stream);
    if (step->target == SP_TO_CACHE) {
        request.reply = ask_service(engine, &request, step, now);
        through |= request.reply.outcome != SP_ANSWERED;
        request.reply.outcome = SP_ANSWERED;
    } else if (through && step->target == SP_TO_DIRECTORY && now >= step->from &&
               now < step->until) {
        request.reply = ask_service(engine, &request, step, now);
    } else if (through && step->target == SP_TO_LATER) {
        go_on_from(engine, offshoot(request, SP_LATER, request.step, request.step + step->body),
                   now);
        through = false;
    }
    if (!through) request.step += step->body;
    return request;
}

/* After a saga's leg: undoes those before it if it failed, and forgets the saga once it is over. */
static sp_request review_saga(sp_engine *engine, sp_request request, double now)
{
    const uint32_t saga = request.saga_step;
    if (request.reply.outcome != SP_ANSWERED && request.saga_leg > 1) {
        sp_request undo = offshoot(request, SP_UNDO, saga, saga + 1);
        undo.saga_leg--;
        go_on_from(engine, undo, now);
    }
    if (request.step != saga) request.saga_leg = 0;
    return request;
}

/* A write waits at the router while its key is being cut over. */
SP_INLINE double after_cutover(const sp_step *step, const sp_request *request)
{
    if (!step->migration || !step->write || step->target != SP_TO_OWNERS) return request->reply.at;
    return sp_unpaused_at(step->migration, rank_for(step, request), request->reply.at);
}

SP_INLINE void finish(sp_engine *engine, const sp_request *request, unsigned traits)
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

/* A step comes after all that the one before does at that instant, such as passing a write on. */
SP_INLINE void schedule_step(sp_engine *engine, const sp_request *request)
{
    sp_schedule(engine, request->reply.at, sp_order_of(request, request->step) + SP_AFTER_ALL_LEGS,
                SP_EVENT_STEP, request->id);
}

/* Takes steps from `request->step` on, where the one before ends with `request->reply`. */
SP_INLINE void go_on(sp_engine *engine, sp_request *request, double now, unsigned traits)
{
    const sp_step *const steps = engine->steps[request->query];
    if (!(traits & SP_HAS_STEPS)) ask_shards(engine, request, &steps[request->step++], now, traits);
    while (traits & SP_HAS_STEPS && !request->needed) {
        if (SP_RARELY(request->role == SP_UNDO)) {
            request->reply.outcome = SP_ANSWERED;
        } else if (SP_RARELY(request->saga_leg)) {
            *request = review_saga(engine, *request, now);
        }
        if (request->reply.outcome != SP_ANSWERED || request->step == request->end_step) break;
        if (SP_RARELY(engine->model->migration))
            request->reply.at = after_cutover(&steps[request->step], request);
        if (request->reply.at > now) {
            park(engine, request);
            schedule_step(engine, request);
            return;
        }
        const sp_step *const step = &steps[request->step++];
        if (SP_RARELY(!sp_asks_shards(step) || step->coalesced)) {
            *request = take_special_step(engine, *request, step, now);
        } else {
            ask_shards(engine, request, step, now, traits);
        }
    }
    if (sp_may_leave_events(traits) && request->needed) {
        park(engine, request);
    } else {
        finish(engine, request, traits);
    }
}

static void go_on_from(sp_engine *engine, sp_request request, double now)
{
    go_on(engine, &request, now, SP_HAS_ALL);
}

void sp_on_step(sp_engine *engine, uint32_t request, double now)
{
    go_on_from(engine, ((sp_parked *)sp_record(&engine->requests, request))->request, now);
}

/* A pending step is decided, for its request and for any that share its read. */
static void decide(sp_engine *engine, sp_parked *record, sp_reply reply, double now)
{
    const sp_request *const request = &record->request;
    const sp_step *const step =
        &engine->model->queries[request->query].steps[request->step - (request->step > 0)];
    if (step->coalesced && !request->saga_leg) {
        sp_timed *const flight = flight_of(engine, request, step, now);
        *flight = (sp_timed){flight->key, reply.at, reply.outcome, SP_NONE};
    }
    while (record) {
        sp_parked *const next =
            record->sharer == SP_NONE ? NULL : sp_record(&engine->requests, record->sharer);
        record->turn = ++engine->turns;
        record->sharer = SP_NONE;
        record->request.reply = reply;
        record->request.needed = record->request.spare = 0;
        record->request.counts_replies = false;
        if (reply.at > now) {
            go_on_from(engine, record->request, now);
        } else {
            schedule_step(engine, &record->request);
        }
        record = next;
    }
}

void sp_on_reply(sp_engine *engine, uint32_t errand, double now)
{
    const sp_errand *const ended = sp_record(&engine->errands, errand);
    const sp_reply reply = ended->reply;
    sp_parked *const record =
        sp_is_orphan(engine, ended) ? NULL : sp_record(&engine->requests, ended->request);
    sp_record_give(&engine->errands, errand);
    if (!record) return;
    sp_request *const request = &record->request;
    if (reply.outcome != SP_ANSWERED) {
        if (request->spare-- == 0) decide(engine, record, reply, now);
        return;
    }
    request->reply.at = sp_later(request->reply.at, reply.at);
    if (--request->needed == 0)
        decide(engine, record, (sp_reply){request->reply.at, SP_ANSWERED}, now);
}

/* Where every leg is needed, an answer counts as soon as it is known. Anything else might decide
 * the step while others are out, so it waits for its time. */
void sp_leg_ended(sp_engine *engine, uint32_t errand, double now)
{
    const sp_errand *const ended = sp_record(&engine->errands, errand);
    const sp_parked *const record = sp_record(&engine->requests, ended->request);
    if (ended->reply.outcome == SP_ANSWERED && !record->request.counts_replies) {
        sp_on_reply(engine, errand, now);
    } else {
        sp_schedule(engine, ended->reply.at, ended->visit.order, SP_EVENT_REPLY, errand);
    }
}

SP_INLINE sp_request arrive(sp_engine *engine, const sp_arrivals *block, uint64_t first_number,
                            size_t i, unsigned traits)
{
    const double now = block->time[i];
    if (SP_RARELY(engine->agenda.next <= now)) sp_advance(engine, now);
    return (sp_request){
        .arrival = now,
        .reply = {now, SP_ANSWERED},
        .stream = block->stream[i],
        .number = first_number + i,
        .traced = traits & SP_HAS_STEPS && engine->has_traced_keys ? block->traced[i] : NULL,
        .tenant = block->tenant[i],
        .query = block->query[i],
        .cell = engine->first_cell + block->query[i],
        .end_step = engine->model->queries[block->query[i]].step_count,
        .id = SP_NONE,
    };
}

/* Whether the client lets a request go out. Each one that does adds to the retry budget. */
SP_INLINE bool is_let_out(sp_engine *engine, const sp_request *request, unsigned traits)
{
    const sp_client *const client = &engine->model->client;
    if (traits & SP_HAS_FAULTS && client->tenant_limit.gap > 0 &&
        !sp_take_token(client->tenant_limit, &engine->tenant_caps[request->tenant],
                       request->arrival))
        return false;
    if (traits & SP_HAS_CLIENT && engine->retry_tokens < client->most_budget)
        engine->retry_tokens =
            sp_earlier(engine->retry_tokens + client->retry_budget, client->most_budget);
    return true;
}

SP_INLINE void start_all(sp_engine *engine, const sp_arrivals *block, uint64_t first_number,
                         unsigned traits)
{
    const size_t count = block->count;
    sp_flush_calls(engine);
    sp_flush_answers(engine);
    for (size_t i = 0; i < count; i++) {
        sp_request request = arrive(engine, block, first_number, i, traits);
        if (traits == SP_HAS_FANOUT) sp_flush_full_calls(engine);
        if (is_let_out(engine, &request, traits)) {
            go_on(engine, &request, request.arrival, traits);
        } else {
            sp_log_answer(engine, &request, (sp_reply){request.arrival, SP_FAILED}, traits);
        }
    }
}

#define COMPILED_FOR(name, traits)                                                              \
    SP_HOT static void name(sp_engine *engine, const sp_arrivals *block, uint64_t first_number) \
    {                                                                                           \
        start_all(engine, block, first_number, traits);                                         \
    }

COMPILED_FOR(start_plain, 0)
COMPILED_FOR(start_fanned, SP_HAS_FANOUT)
COMPILED_FOR(start_replicated, SP_HAS_FANOUT | SP_HAS_COPIES | SP_HAS_CLIENT)
COMPILED_FOR(start_any, SP_HAS_ALL)

void sp_start_requests(sp_engine *engine, const sp_arrivals *block, uint64_t first_number)
{
    if (sp_is_saturated(engine, block->time[0])) {
        for (size_t i = 0; i < block->count; i++)
            sp_drop(engine, arrive(engine, block, first_number, i, SP_HAS_ALL));
    } else if (engine->traits & (SP_HAS_FAULTS | SP_HAS_STEPS | SP_HAS_MEMBERS)) {
        start_any(engine, block, first_number);
    } else if (sp_may_leave_events(engine->traits)) {
        start_replicated(engine, block, first_number);
    } else {
        (engine->traits ? start_fanned : start_plain)(engine, block, first_number);
    }
}
