/* A request's way through its steps. It goes as far as the answers are known, and leaves an event
 * only where something new must start later. */
#include "model/demand.h"
#include "sim/visit.h"

enum { ORDER_BITS = 20 };

/* Writes that a request does not wait for, to the rest of a key's shards. */
static void copy_to_members(sp_engine *engine, sp_leg leg, sp_visit visit, double now)
{
    const uint32_t awaited = visit.shard;
    const uint64_t stream = visit.stream;
    for (uint32_t i = 0; i < leg.count; i++) {
        visit.shard = leg.shards[i];
        visit.stream = sp_member_stream(stream, i);
        if (visit.shard != awaited) sp_write(engine, visit, SP_NONE, now);
    }
}

SP_INLINE void send_leg(sp_engine *engine, sp_request *request, const sp_leg *leg, sp_visit *visit,
                        double now, unsigned traits)
{
    const bool has_copies = traits & SP_HAS_COPIES;
    visit->shard = has_copies && leg->count > 1
                       ? sp_choose_shard(engine, visit->step, *leg, visit->stream, now)
                       : leg->shards[0];
    /* On a lone machine, a write is one call like any other. */
    if (!has_copies || !visit->step->write) {
        request->step_end = sp_later(request->step_end, sp_read(engine, visit, now, traits));
        return;
    }
    const bool waits = sp_write_waits(engine->model, visit->shard);
    request->waiting += waits;
    request->step_end =
        sp_later(request->step_end,
                 sp_write(engine, *visit, waits ? sp_request_id(engine, request) : SP_NONE, now));
    if (leg->copied) {
        copy_to_members(engine, *leg, *visit, now);
        request->shards += leg->count - 1;
    }
}

SP_INLINE uint32_t rank_for(const sp_step *step, const sp_request *request)
{
    return sp_rank_for(step, request->tenant, request->traced, request->stream);
}

/* Leaves a request in its record, for an event to take up. */
SP_INLINE void park(sp_engine *engine, const sp_request *request)
{
    sp_parked *const record = sp_record(&engine->requests, request->id);
    if (request->traced != record->traced)
        memcpy(record->traced, request->traced, sizeof record->traced);
    record->request = *request;
    record->request.traced = record->traced;
}

SP_INLINE void take_step(sp_engine *engine, sp_request *request, const sp_step *step, double now,
                         unsigned traits)
{
    const uint64_t stream = sp_step_stream(step, request->stream);
    sp_visit visit = {step, stream, request->number << ORDER_BITS, 1, 0, request->cell};
    request->step_end = now;
    if (traits & SP_HAS_STEPS && step->target == SP_TO_DIRECTORY) {
        if (sp_step_is_taken(step, stream))
            request->step_end += sp_sample(step->service, sp_draw(stream, SP_DRAW_SERVICE));
        return;
    }
    if (step->one_leg) {
        const sp_placement *const placement = &step->dataset->placement;
        const uint32_t width = traits & SP_HAS_COPIES ? placement->width : 1;
        const sp_leg leg =
            sp_member_leg(step, &placement->shards[(size_t)request->tenant * width], width);
        request->shards++;
        send_leg(engine, request, &leg, &visit, now, traits);
        return;
    }
    const uint32_t count = sp_find_legs(&engine->finder, step, rank_for(step, request), stream);
    const sp_leg *const legs = engine->finder.legs;
    if (step->split) visit.scale = 1.0 / count;
    request->shards += count;
    for (const sp_leg *leg = legs; leg < legs + count; leg++) {
        send_leg(engine, request, leg, &visit, now, traits);
        visit.stream = sp_leg_stream(visit.stream, 1);
        visit.order++;
    }
}

/* Takes steps from `request->step` on, where the one before ends at `request->step_end`. */
SP_INLINE void go_on(sp_engine *engine, sp_request *request, double now, unsigned traits)
{
    const sp_query *const query = &engine->model->queries[request->query];
    const uint32_t steps = traits & SP_HAS_STEPS ? query->step_count : 1;
    while (!request->waiting && request->step < steps) {
        if (request->step && request->step_end > now) {
            sp_agenda_add(&engine->agenda,
                          (sp_event){request->step_end, request->number << ORDER_BITS,
                                     SP_EVENT_STEP, sp_request_id(engine, request)});
            park(engine, request);
            return;
        }
        take_step(engine, request, &query->steps[request->step++], now, traits);
    }
    if (request->waiting) {
        park(engine, request);
        return;
    }
    sp_log_answer(engine, request, request->step_end, SP_ANSWERED);
    if (request->id != SP_NONE) {
        sp_record_give(&engine->requests, request->id);
        engine->measured_open -= request->cell < SP_UNMEASURED;
    }
}

void sp_resume_request(sp_engine *engine, uint32_t id, double now)
{
    sp_request request = *(sp_request *)sp_record(&engine->requests, id);
    go_on(engine, &request, now, SP_HAS_ALL);
}

void sp_leg_answered(sp_engine *engine, uint32_t id, double answer, double now)
{
    sp_request *const request = sp_record(&engine->requests, id);
    request->step_end = sp_later(request->step_end, answer);
    if (--request->waiting == 0) sp_resume_request(engine, id, now);
}

/* A saturated replication still counts the work that a request would have brought. */
static void drop(sp_engine *engine, sp_request request)
{
    const sp_model *const model = engine->model;
    const sp_query *const query = &model->queries[request.query];
    for (const sp_step *step = query->steps; step < query->steps + query->step_count; step++) {
        if (step->target == SP_TO_DIRECTORY) continue;
        const uint32_t count = sp_find_legs(&engine->finder, step, rank_for(step, &request),
                                            sp_step_stream(step, request.stream));
        for (const sp_leg *leg = engine->finder.legs; leg < engine->finder.legs + count; leg++) {
            for (uint32_t i = 0; i < leg->count; i++) {
                const sp_shard *const shard = &model->cluster.shard[leg->shards[i]];
                const double work = sp_member_share(leg, i) *
                                    sp_step_service(step, shard->pool)->mean *
                                    sp_step_scale(step, shard->pool);
                for (uint32_t r = 0; r < shard->pool->replicas; r++)
                    engine->machines[shard->first + r].work +=
                        work * sp_replica_share(step, shard->pool, r);
            }
        }
    }
    sp_log_answer(engine, &request, request.arrival, SP_DROPPED);
}

static bool is_saturated(sp_engine *engine, double now)
{
    const size_t records = engine->requests.live + engine->copies.live;
    if (records + engine->ends_held < SP_MOST_PENDING) return false;
    for (uint32_t m = 0; engine->ends_held && m < engine->model->cluster.machines; m++)
        engine->ends_held -= sp_machine_forget(&engine->machines[m], now);
    return records + engine->ends_held >= SP_MOST_PENDING;
}

SP_INLINE sp_request arrive(sp_engine *engine, const sp_arrivals *block, uint64_t first_number,
                            size_t i)
{
    const double now = block->time[i];
    if (SP_RARELY(engine->agenda.next <= now)) sp_advance(engine, now);
    return (sp_request){
        .arrival = now,
        .stream = block->stream[i],
        .number = first_number + i,
        .traced = block->traced[i],
        .tenant = block->tenant[i],
        .query = block->query[i],
        .cell = engine->first_cell + block->query[i],
        .id = SP_NONE,
    };
}

SP_INLINE void start_all(sp_engine *engine, const sp_arrivals *block, uint64_t first_number,
                         unsigned traits)
{
    const size_t count = block->count;
    for (size_t i = 0; i < count; i++) {
        sp_request request = arrive(engine, block, first_number, i);
        go_on(engine, &request, request.arrival, traits);
    }
}

#define COMPILED_FOR(name, traits)                                                          \
    static __attribute__((noinline)) void name(sp_engine *engine, const sp_arrivals *block, \
                                               uint64_t first_number)                       \
    {                                                                                       \
        start_all(engine, block, first_number, traits);                                     \
    }

COMPILED_FOR(start_plain, 0)
COMPILED_FOR(start_any, SP_HAS_ALL)

void sp_start_requests(sp_engine *engine, const sp_arrivals *block, uint64_t first_number)
{
    if (is_saturated(engine, block->time[0])) {
        for (size_t i = 0; i < block->count; i++)
            drop(engine, arrive(engine, block, first_number, i));
    } else {
        (engine->traits ? start_any : start_plain)(engine, block, first_number);
    }
}
