/* A leg at its shard: which replicas it calls, and how many answers it waits for. */
#include "sim/choice.h"
#include "support/oracle_parts.h"

static const sp_pool *pool_of(const oracle *world, const oracle_leg *leg)
{
    return world->model->cluster.shard[leg->shard].pool;
}

/* A read numbers its calls as it sends them, and a write by replica. */
static uint64_t draw_for(const oracle_leg *leg, uint32_t call_number, uint32_t label)
{
    return sp_draw(leg->stream, (uint64_t)call_number * SP_DRAWS + label);
}

static oracle_call *send_call(oracle *world, oracle_leg *leg, uint32_t replica, uint32_t number,
                              oracle_action *on_end)
{
    const sp_cluster *const cluster = &world->model->cluster;
    const sp_pool *const pool = pool_of(world, leg);
    const sp_distribution *const service = leg->step->service ? leg->step->service : &pool->service;
    oracle_call *const call = SP_NEW(&world->arena, oracle_call, 1);
    *call = (oracle_call){
        .leg = leg,
        .machine = cluster->shard[leg->shard].first + replica,
        .sent = world->now,
        .service = sp_sample(service, draw_for(leg, number, SP_DRAW_SERVICE)) * pool->slowdown *
                   leg->work_share,
        .network = sp_sample(&cluster->network, draw_for(leg, number, SP_DRAW_NETWORK)),
        .on_end = on_end,
    };
    world->unreported += leg->request->measured;
    oracle_submit(world, call);
    return call;
}

static void report_call(oracle *world, const oracle_call *call, uint32_t kind)
{
    const oracle_request *const request = call->leg->request;
    if (!request->measured) return;
    const sp_call report = {.latency = (float)(world->now - call->sent),
                            .shard = call->leg->shard,
                            .cell = request->cell,
                            .kind = kind};
    world->sink->calls(world->sink->context, &report, 1);
    world->unreported--;
}

/* Whether this is the last answer that the leg waits for. */
static bool completes_quorum(oracle_leg *leg)
{
    return leg->calls_awaited && --leg->calls_awaited == 0;
}

static void answer_leg(oracle *world, void *subject)
{
    const oracle_leg *const leg = subject;
    if (leg->on_answer) leg->on_answer(world, leg->request);
}

/* Reads and leaderless writes: each replica answers the client. */

static void client_hears(oracle *world, void *subject)
{
    const oracle_call *const call = subject;
    report_call(world, call, SP_ANSWERED);
    if (completes_quorum(call->leg)) answer_leg(world, call->leg);
}

static void answer_client(oracle *world, void *subject)
{
    oracle_call *const call = subject;
    oracle_after(world, call->network, ORACLE_ENDING, client_hears, call);
}

typedef struct unasked {
    const oracle *world;
    uint32_t shard, count;
    uint32_t *replicas;
} unasked;

static double load_of_unasked(void *context, uint32_t candidate)
{
    const unasked *const left = context;
    return oracle_load(left->world, left->shard, left->replicas[candidate]);
}

static void read_replicas(oracle *world, oracle_leg *leg)
{
    const sp_pool *const pool = pool_of(world, leg);
    unasked left = {world, leg->shard, pool->replicas,
                    SP_NEW(&world->arena, uint32_t, pool->replicas)};
    for (uint32_t r = 0; r < left.count; r++) left.replicas[r] = r;
    leg->calls_awaited = pool->read_quorum;
    for (uint32_t n = 0; n < pool->read_quorum; n++) {
        const bool primary_is_taken = n > 0 && leg->step->read_from == SP_READ_PRIMARY;
        const uint32_t pick =
            sp_choose(primary_is_taken ? SP_READ_RANDOM : leg->step->read_from, left.count,
                      draw_for(leg, n, SP_DRAW_REPLICA), load_of_unasked, &left);
        send_call(world, leg, left.replicas[pick], n, answer_client);
        left.replicas[pick] = left.replicas[--left.count];
    }
}

static void write_everywhere(oracle *world, oracle_leg *leg)
{
    const sp_pool *const pool = pool_of(world, leg);
    leg->calls_awaited = pool->write_quorum;
    for (uint32_t r = 0; r < pool->replicas; r++) send_call(world, leg, r, r, answer_client);
}

/* Writes through a primary: it counts the copies done, its own first, and answers the client. */

static void count_copy(oracle *world, void *subject)
{
    oracle_leg *const leg = subject;
    if (completes_quorum(leg))
        oracle_after(world, leg->on_primary->network, ORACLE_ENDING, answer_leg, leg);
}

static void follower_ends(oracle *world, void *subject)
{
    const oracle_call *const call = subject;
    report_call(world, call, SP_FOLLOWER_COPY);
    oracle_after(world, call->network, ORACLE_ENDING, count_copy, call->leg);
}

static void pass_to_followers(oracle *world, void *subject)
{
    oracle_leg *const leg = subject;
    for (uint32_t r = 1; r < pool_of(world, leg)->replicas; r++)
        send_call(world, leg, r, r, follower_ends);
    world->unreported -= leg->request->measured;
}

/* The primary's own call is timed without its wait for followers. */
static void report_primary(oracle *world, void *call)
{
    report_call(world, call, SP_ANSWERED);
}

static void primary_ends(oracle *world, void *subject)
{
    oracle_call *const call = subject;
    oracle_leg *const leg = call->leg;
    oracle_after(world, call->network, ORACLE_ENDING, report_primary, call);
    count_copy(world, leg);
    world->unreported += leg->request->measured;
    oracle_after(world, 0, (oracle_turn){leg->request->number, leg->index}, pass_to_followers, leg);
}

static void write_through_primary(oracle *world, oracle_leg *leg)
{
    leg->calls_awaited = pool_of(world, leg)->write_quorum;
    leg->on_primary = send_call(world, leg, 0, 0, primary_ends);
}

void oracle_send_leg(oracle *world, oracle_leg leg)
{
    oracle_leg *const sent = SP_NEW(&world->arena, oracle_leg, 1);
    *sent = leg;
    if (!leg.step->write) {
        read_replicas(world, sent);
    } else if (world->model->cluster.leaderless) {
        write_everywhere(world, sent);
    } else {
        write_through_primary(world, sent);
    }
}
