/* The clock: arrivals and events in time order. */
#include "sim/visit.h"

#include <math.h>
#include <stdlib.h>

void sp_flush_calls(sp_engine *engine)
{
    engine->sink->calls(engine->sink->context, engine->calls, engine->call_count);
    engine->call_count = 0;
}

void sp_flush_answers(sp_engine *engine)
{
    engine->sink->answers(engine->sink->context, engine->answers, engine->answer_count);
    engine->answer_count = 0;
}

static void schedule_tick(sp_engine *engine, uint32_t interval)
{
    const sp_model *const model = engine->model;
    const double time = interval == model->intervals
                            ? model->duration
                            : model->duration * interval / model->intervals;
    sp_agenda_add(&engine->agenda, (sp_event){time, 0, SP_EVENT_TICK, interval});
}

static void start_interval(sp_engine *engine, uint32_t interval)
{
    const sp_model *const model = engine->model;
    for (uint32_t m = 0; m < model->cluster.machines; m++) {
        engine->work[m] = engine->machines[m].work;
        engine->machines[m].work = 0;
    }
    if (interval) engine->sink->work(engine->sink->context, interval - 1, engine->work);
    engine->past_measured_time = interval == model->intervals;
    engine->first_cell = engine->past_measured_time
                             ? SP_UNMEASURED
                             : interval * model->batches / model->intervals * model->query_count;
    if (!engine->past_measured_time) schedule_tick(engine, interval + 1);
}

void sp_advance(sp_engine *engine, double time)
{
    while (engine->agenda.next <= time) {
        const sp_event event = sp_agenda_take(&engine->agenda);
        switch ((sp_event_kind)event.kind) {
        case SP_EVENT_TICK: start_interval(engine, event.id); break;
        case SP_EVENT_STEP: sp_resume_request(engine, event.id, event.time); break;
        case SP_EVENT_COPY: sp_copy_to_followers(engine, event.id, event.time); break;
        }
    }
}

static void build_machines(sp_engine *engine)
{
    const sp_cluster *const cluster = &engine->model->cluster;
    engine->machines = SP_NEW(&engine->arena, sp_machine, cluster->machines);
    engine->work = SP_NEW(&engine->arena, double, cluster->machines);
    for (const sp_shard *shard = cluster->shard; shard < cluster->shard + cluster->shards;
         shard++) {
        const uint32_t workers = shard->pool->workers;
        const size_t slots = workers == SP_UNLIMITED ? 1 : workers;
        double *const free_at = SP_NEW(&engine->arena, double, slots * shard->pool->replicas);
        for (size_t i = 0; i < slots * shard->pool->replicas; i++) free_at[i] = -INFINITY;
        for (uint32_t r = 0; r < shard->pool->replicas; r++)
            engine->machines[shard->first + r] = (sp_machine){.free_at = free_at + r * slots,
                                                              .service = &shard->pool->service,
                                                              .slowdown = shard->pool->slowdown,
                                                              .workers = workers};
    }
}

static unsigned traits_of(const sp_model *model)
{
    unsigned traits = model->cluster.most_replicas > 1 ? SP_HAS_COPIES : 0;
    for (const sp_dataset *dataset = &model->main; dataset; dataset = dataset->next)
        if (dataset->placement.most_shards > 1) traits |= SP_HAS_COPIES;
    for (uint32_t q = 0; q < model->query_count; q++)
        if (model->queries[q].step_count > 1) traits |= SP_HAS_STEPS;
    return traits;
}

static sp_engine *engine_new(const sp_model *model, const sp_sink *sink)
{
    sp_engine *const engine = SP_ALLOCATE(sp_engine, 1);
    engine->model = model;
    engine->sink = sink;
    engine->finder = sp_leg_finder_new(&engine->arena, model);
    engine->candidates = SP_NEW(&engine->arena, uint32_t, model->cluster.most_replicas);
    engine->times = SP_NEW(&engine->arena, double, model->cluster.most_replicas);
    engine->requests.size = sizeof(sp_parked);
    engine->copies.size = sizeof(sp_copy);
    engine->first_cell = SP_UNMEASURED;
    engine->network = model->cluster.network.mean > 0 ? &model->cluster.network : NULL;
    engine->traits = traits_of(model);
    build_machines(engine);
    schedule_tick(engine, 0);
    return engine;
}

static void engine_free(sp_engine *engine)
{
    for (uint32_t m = 0; m < engine->model->cluster.machines; m++)
        free(engine->machines[m].ends.times);
    sp_records_free(&engine->requests);
    sp_records_free(&engine->copies);
    free(engine->agenda.events);
    sp_arena_free(&engine->arena);
    free(engine);
}

static bool is_done(const sp_engine *engine)
{
    return engine->past_measured_time && !engine->measured_open;
}

bool sp_simulate(const sp_model *model, uint32_t replication, const sp_sink *sink, sp_error *error)
{
    sp_engine *const engine = engine_new(model, sink);
    sp_source *const source = sp_source_open(model->traffic, replication, model->warmup);
    sp_arrivals *const block = SP_NEW(&engine->arena, sp_arrivals, 1);
    /* Arrivals go on, unmeasured, while measured requests have calls to send. Only a deep overload
     * outlasts this, and its latencies are lower bounds anyway. */
    const double last_arrival = model->duration + fmax(model->duration, SP_MINUTE);
    bool readable = true;
    for (uint64_t number = 1; !is_done(engine); number += block->count) {
        readable = sp_source_fill(source, block, error);
        if (!readable || !block->count || block->time[0] > last_arrival) break;
        sp_start_requests(engine, block, number);
    }
    while (readable && !is_done(engine)) sp_advance(engine, engine->agenda.next);
    sp_flush_calls(engine);
    sp_flush_answers(engine);
    sp_source_close(source);
    engine_free(engine);
    return readable;
}
