/* A leg's attempts, each with its timeout and its hedge. */
#include "support/oracle_parts.h"

#include <math.h>

typedef struct tried {
    uint64_t members, replicas;
} tried;

typedef struct leg {
    oracle_visit visit; /* of the latest attempt */
    const sp_leg *routes;
    uint32_t route_count, retries;
    tried ever;
    oracle_quorum *step;
} leg;

typedef struct attempt {
    leg *leg;
    tried now;
    oracle_quorum *shards; /* one must answer */
    oracle_quorum *reads;  /* at the first of them */
} attempt;

static void make_attempt(oracle *world, void *subject);

static uint64_t bit(uint32_t number)
{
    return UINT64_C(1) << number;
}

static void consider_retry(oracle *world, void *subject, sp_outcome outcome)
{
    leg *const it = subject;
    const sp_client_spec *const client = &world->model->spec->client;
    if (it->step->decided) return;
    if (it->retries == client->retries.number ||
        (client->retry_budget.present && world->retry_tokens < 1)) {
        oracle_tell(world, oracle_voter(it->step), outcome);
        return;
    }
    world->retry_tokens--;
    it->visit.stream = sp_retry_stream(it->visit.stream);
    it->visit.extra = true;
    const double wait = client->backoff.number * exp2(it->retries++) *
                        sp_uniform(sp_draw(it->visit.stream, SP_DRAW_CHANCE));
    oracle_at(world, world->now + wait, it->visit.turn, make_attempt, it);
}

static void attempt_ends(oracle *world, void *subject, sp_outcome outcome)
{
    leg *const it = subject;
    const bool is_final = outcome == SP_ANSWERED || world->model->spec->client.retries.number == 0;
    oracle_tell(
        world,
        is_final ? oracle_voter(it->step)
                 : oracle_delayed(world, 0, it->visit.turn, (oracle_listener){consider_retry, it}),
        outcome);
}

static void time_out(oracle *world, void *subject)
{
    oracle_quorum *const shards = subject;
    shards->spare = 0;
    oracle_tell(world, oracle_voter(shards), SP_TIMED_OUT);
}

static sp_read_from after_the_primary(sp_read_from rule)
{
    return rule == SP_READ_PRIMARY ? SP_READ_RANDOM : rule;
}

/* Returns the replicas that it asks. */
static uint64_t read_quorum(oracle *world, const oracle_visit *visit, uint64_t shunned,
                            oracle_quorum *reads)
{
    const uint32_t count = reads->needed;
    const sp_read_from rule = visit->step->read_from;
    oracle_replicas left = oracle_live_replicas(world, visit->shard, shunned);
    if (left.count < count || (rule == SP_READ_PRIMARY && !world->model->cluster.leaderless))
        left = oracle_live_replicas(world, visit->shard, 0);
    uint64_t asked = 0;
    for (uint32_t n = 0; n < count; n++) {
        const uint32_t replica = oracle_take_replica(&left, n ? after_the_primary(rule) : rule,
                                                     oracle_draw(visit, n, SP_DRAW_REPLICA));
        asked |= bit(replica);
        oracle_call(world, visit, replica, n, false, oracle_voter(reads));
    }
    return asked;
}

static oracle_quorum *reads_at(oracle *world, uint32_t shard, const attempt *it)
{
    const uint32_t count = world->shards[shard].pool->read_quorum;
    return oracle_quorum_of(world, count, count, oracle_voter(it->shards));
}

static bool hedge_to_replica(oracle *world, const attempt *it, const oracle_visit *visit,
                             uint64_t shunned)
{
    const uint32_t n = world->shards[visit->shard].pool->read_quorum;
    oracle_replicas left = oracle_live_replicas(world, visit->shard, shunned);
    if (!left.count) return false;
    const uint32_t replica = oracle_take_replica(&left, after_the_primary(visit->step->read_from),
                                                 oracle_draw(visit, n, SP_DRAW_REPLICA));
    it->leg->ever.replicas |= bit(replica);
    it->reads->spare++;
    if (oracle_is_within_cap(world, visit)) {
        oracle_call(world, visit, replica, n, false, oracle_voter(it->reads));
    } else {
        oracle_turn_away(world, visit, oracle_voter(it->reads));
    }
    return true;
}

static bool hedge_to_member(oracle *world, const attempt *it, oracle_visit visit, uint64_t shunned)
{
    const uint32_t n = world->shards[visit.shard].pool->read_quorum;
    const uint32_t member = oracle_choose_member(world, visit.step, it->leg->routes, shunned,
                                                 oracle_draw(&visit, n, SP_DRAW_MEMBER));
    if (member == SP_NONE) return false;
    it->leg->ever.members |= bit(member);
    it->shards->spare++;
    visit.shard = it->leg->routes->shards[member];
    visit.stream = sp_member_stream(visit.stream, member);
    if (oracle_accepts(world, &visit)) {
        read_quorum(world, &visit, 0, reads_at(world, visit.shard, it));
    } else {
        oracle_turn_away(world, &visit, oracle_voter(it->shards));
    }
    return true;
}

static bool hedge_beyond(oracle *world, const attempt *it, tried shunned)
{
    oracle_visit visit = it->leg->visit;
    visit.extra = true;
    return hedge_to_replica(world, it, &visit, shunned.replicas) ||
           hedge_to_member(world, it, visit, shunned.members);
}

static void hedge(oracle *world, void *subject)
{
    const attempt *const it = subject;
    if (it->shards->decided || it->leg->step->decided) return;
    if (!hedge_beyond(world, it, it->leg->ever)) hedge_beyond(world, it, it->now);
}

static void aim(const oracle *world, attempt *it)
{
    leg *const of = it->leg;
    const sp_leg *const route = of->routes;
    const uint64_t bits = sp_draw(of->visit.stream, SP_DRAW_MEMBER);
    uint32_t member = oracle_choose_member(world, of->visit.step, route, of->ever.members, bits);
    if (member == SP_NONE || route->copied)
        member = oracle_choose_member(world, of->visit.step, route, 0, bits);
    if (member == SP_NONE) member = 0;
    if (route->shards[member] != of->visit.shard) of->ever.replicas = 0;
    of->visit.shard = route->shards[member];
    it->now.members = bit(member);
    of->ever.members |= bit(member);
}

static void copy_to_members(oracle *world, const leg *it)
{
    for (uint32_t member = 0; member < it->routes->count; member++) {
        oracle_visit copy = it->visit;
        copy.shard = it->routes->shards[member];
        copy.stream = sp_member_stream(copy.stream, member);
        if (copy.shard == it->visit.shard || !oracle_can_serve(world, copy.step, copy.shard))
            continue;
        if (oracle_is_within_cap(world, &copy)) {
            oracle_write(world, &copy, (oracle_listener){0});
        } else {
            oracle_turn_away(world, &copy, (oracle_listener){0});
        }
    }
}

static void visit_shard(oracle *world, attempt *it)
{
    leg *const of = it->leg;
    const oracle_visit *const visit = &of->visit;
    aim(world, it);
    if (!oracle_accepts(world, visit)) {
        oracle_turn_away(world, visit, oracle_voter(it->shards));
    } else if (visit->step->write) {
        oracle_write(world, visit, oracle_voter(it->shards));
        if (of->routes->copied) copy_to_members(world, of);
    } else {
        it->reads = reads_at(world, visit->shard, it);
        it->now.replicas = read_quorum(world, visit, of->ever.replicas, it->reads);
        of->ever.replicas |= it->now.replicas;
        if (visit->step->hedge_after < INFINITY)
            oracle_at(world, world->now + visit->step->hedge_after, visit->turn, hedge, it);
    }
}

static void make_attempt(oracle *world, void *subject)
{
    leg *const of = subject;
    if (of->retries && of->step->decided) return;
    const sp_value *const timeout = &world->model->spec->client.timeout;
    attempt *const it = SP_NEW(&world->arena, attempt, 1);
    it->leg = of;
    it->shards = oracle_quorum_of(world, 1, 1, (oracle_listener){attempt_ends, of});
    of->visit.deadline = timeout->present ? world->now + timeout->number : INFINITY;
    if (timeout->present)
        oracle_at(world, of->visit.deadline, ORACLE_TIMEOUT, time_out, it->shards);
    if (of->route_count > 1) {
        oracle_commit_in_two_phases(world, &of->visit, of->routes, of->route_count,
                                    oracle_voter(it->shards));
    } else {
        visit_shard(world, it);
    }
}

void oracle_send_leg(oracle *world, oracle_visit visit, const sp_leg *routes, uint32_t count,
                     oracle_quorum *step)
{
    leg *const it = SP_NEW(&world->arena, leg, 1);
    *it = (leg){.visit = visit, .routes = routes, .route_count = count, .step = step};
    make_attempt(world, it);
}
