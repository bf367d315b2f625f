/* A request takes its steps one after another, and each waits for all of its legs. */
#include "sim/choice.h"
#include "support/oracle_parts.h"

static void take_next_step(oracle *world, void *subject);

static void end_step_after(oracle *world, double delay, oracle_request *request)
{
    oracle_after(world, delay, (oracle_turn){request->number, 0}, take_next_step, request);
}

static void count_leg(oracle *world, void *subject)
{
    oracle_request *const request = subject;
    if (--request->legs_awaited == 0) end_step_after(world, 0, request);
}

typedef struct key_shards {
    const oracle *world;
    const sp_step *step;
    const uint32_t *shards;
} key_shards;

/* The mean over the machines that the leg might call there. */
static double load_of_shard(void *context, uint32_t member)
{
    const key_shards *const key = context;
    const sp_cluster *const cluster = &key->world->model->cluster;
    const uint32_t shard = key->shards[member];
    if (key->step->write ? !cluster->leaderless : key->step->read_from == SP_READ_PRIMARY)
        return oracle_load(key->world, shard, 0);
    const uint32_t replicas = cluster->shard[shard].pool->replicas;
    double sum = 0;
    for (uint32_t r = 0; r < replicas; r++) sum += oracle_load(key->world, shard, r);
    return sum / replicas;
}

/* Sends the leg to one of the route's shards, and to the others if they keep a copy. */
static void follow_route(oracle *world, const sp_leg *route, oracle_leg leg)
{
    key_shards key = {world, leg.step, route->shards};
    const uint64_t stream = leg.stream;
    const uint32_t chosen = sp_choose(route->choice, route->count, sp_draw(stream, SP_DRAW_MEMBER),
                                      load_of_shard, &key);
    for (uint32_t member = 0; member < route->count; member++) {
        if (member != chosen && !route->copied) continue;
        leg.shard = route->shards[member];
        leg.stream = member == chosen ? stream : sp_member_stream(stream, member);
        leg.on_answer = member == chosen ? count_leg : NULL;
        leg.request->answer.shards++;
        oracle_send_leg(world, leg);
    }
}

static void ask_shards(oracle *world, oracle_request *request, const sp_step *step, uint64_t stream)
{
    const uint32_t count =
        sp_find_legs(&world->finder, step,
                     sp_rank_for(step, request->answer.tenant, NULL, request->stream), stream);
    request->legs_awaited = count;
    for (uint32_t i = 0; i < count; i++) {
        follow_route(world, &world->finder.legs[i],
                     (oracle_leg){.request = request,
                                  .step = step,
                                  .stream = sp_leg_stream(stream, i),
                                  .index = i,
                                  .work_share = step->split ? 1.0 / count : 1});
    }
}

static void answer_request(oracle *world, oracle_request *request, sp_outcome outcome)
{
    request->answer.end = world->now;
    request->answer.outcome = outcome;
    world->sink->answers(world->sink->context, &request->answer, 1);
    world->unreported -= request->measured;
}

static void take_next_step(oracle *world, void *subject)
{
    oracle_request *const request = subject;
    const sp_query *const query = &world->model->queries[request->answer.query];
    if (request->next_step == query->step_count) {
        answer_request(world, request, SP_ANSWERED);
        return;
    }
    const sp_step *const step = &query->steps[request->next_step++];
    const uint64_t stream = sp_step_stream(step, request->stream);
    if (!sp_step_is_taken(step, stream)) {
        end_step_after(world, 0, request);
    } else if (step->target == SP_TO_DIRECTORY) {
        end_step_after(world, sp_sample(step->service, sp_draw(stream, SP_DRAW_SERVICE)), request);
    } else {
        ask_shards(world, request, step, stream);
    }
}

void oracle_start_request(oracle *world, oracle_request *request)
{
    const sp_model *const model = world->model;
    request->measured = oracle_is_measuring(world);
    if (request->measured) {
        const uint32_t batch = oracle_interval(world) / (model->intervals / model->batches);
        request->cell = batch * model->query_count + request->answer.query;
        world->unreported++;
    }
    take_next_step(world, request);
}
