/* A request's way through its steps. It goes as far as the answers are known, and leaves an event
 * only where something new must start later. */
#include "model/demand.h"
#include "sim/visit.h"

enum { ORDER_BITS = 20 };

/* Writes that a request does not wait for, to the rest of a key's shards. */
static void copy_to_members(sp_engine *engine, const sp_leg *leg, sp_visit visit, double now)
{
    const uint32_t awaited = visit.shard;
    const uint64_t stream = visit.stream;
    for (uint32_t i = 0; i < leg->count; i++) {
        visit.shard = leg->shards[i];
        visit.stream = sp_member_stream(stream, i);
        if (visit.shard != awaited) sp_write(engine, visit, SP_NONE, now);
    }
}

SP_INLINE void send_leg(sp_engine *engine, sp_request *request, const sp_leg *leg, sp_visit *visit,
                        double now)
{
    visit->shard = leg->count == 1 ? leg->shards[0]
                                   : sp_choose_shard(engine, visit->step, leg, visit->stream, now);
    if (!visit->step->write) {
        request->step_end = sp_later(request->step_end, sp_read(engine, visit, now));
        return;
    }
    const bool waits = sp_write_waits(engine->model, visit->shard);
    request->waiting += waits;
    request->step_end =
        sp_later(request->step_end,
                 sp_write(engine, *visit, waits ? sp_request_id(engine, request) : SP_NONE, now));
    if (leg->copied) {
        copy_to_members(engine, leg, *visit, now);
        request->shards += leg->count - 1;
    }
}

SP_INLINE void take_step(sp_engine *engine, sp_request *request, const sp_step *step, double now)
{
    const uint64_t stream = sp_step_stream(step, request->stream);
    request->step_end = now;
    if (SP_RARELY(step->target == SP_TO_DIRECTORY)) {
        if (sp_step_is_taken(step, stream))
            request->step_end += sp_sample(step->service, sp_draw(stream, SP_DRAW_SERVICE));
        return;
    }
    const uint32_t count =
        sp_find_legs(&engine->finder, engine->model, step, request->tenant, stream);
    const double scale = step->split ? 1.0 / count : 1;
    request->shards += count;
    for (uint32_t i = 0; i < count; i++) {
        sp_visit visit = {
            step,         sp_leg_stream(stream, i), (request->number << ORDER_BITS) + i, scale, 0,
            request->cell};
        send_leg(engine, request, &engine->finder.legs[i], &visit, now);
    }
}

/* Takes steps from `request->step` on, where the one before ends at `request->step_end`. */
SP_INLINE void go_on(sp_engine *engine, sp_request *request, double now)
{
    const sp_query *const query = &engine->model->queries[request->query];
    while (!request->waiting && request->step < query->step_count) {
        if (SP_RARELY(request->step_end > now)) {
            sp_agenda_add(&engine->agenda,
                          (sp_event){request->step_end, request->number << ORDER_BITS,
                                     SP_EVENT_STEP, sp_request_id(engine, request)});
            *(sp_request *)sp_record(&engine->requests, request->id) = *request;
            return;
        }
        take_step(engine, request, &query->steps[request->step++], now);
    }
    if (request->waiting) {
        *(sp_request *)sp_record(&engine->requests, request->id) = *request;
        return;
    }
    sp_log_answer(engine, request, request->step_end, SP_ANSWERED);
    if (request->id != SP_NONE) {
        sp_record_give(&engine->requests, request->id);
        engine->measured_open -= request->cell != SP_NONE;
    }
}

void sp_resume_request(sp_engine *engine, uint32_t id, double now)
{
    sp_request request = *(sp_request *)sp_record(&engine->requests, id);
    go_on(engine, &request, now);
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
        const uint32_t count = sp_find_legs(&engine->finder, model, step, request.tenant,
                                            sp_step_stream(step, request.stream));
        for (const sp_leg *leg = engine->finder.legs; leg < engine->finder.legs + count; leg++) {
            for (uint32_t i = 0; i < leg->count; i++) {
                const sp_shard *const shard = &model->cluster.shard[leg->shards[i]];
                const double work = sp_member_share(model, leg, i) *
                                    sp_step_service(step, shard->pool)->mean *
                                    sp_step_scale(step, shard->pool);
                for (uint32_t r = 0; r < shard->pool->replicas; r++)
                    engine->work[shard->first + r] += work * sp_replica_share(step, shard->pool, r);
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

void sp_start_requests(sp_engine *engine, const sp_arrivals *block, uint64_t first_number)
{
    const bool saturated = is_saturated(engine, block->time[0]);
    for (uint32_t i = 0; i < block->count; i++) {
        const double now = block->time[i];
        if (engine->agenda.next <= now) sp_advance(engine, now);
        sp_request request = {
            .arrival = now,
            .step_end = now,
            .stream = block->stream[i],
            .number = first_number + i,
            .tenant = block->tenant[i],
            .query = block->query[i],
            .cell = engine->first_cell == SP_NONE ? SP_NONE : engine->first_cell + block->query[i],
            .id = SP_NONE,
        };
        if (SP_RARELY(saturated)) {
            drop(engine, request);
        } else {
            go_on(engine, &request, now);
        }
    }
}
