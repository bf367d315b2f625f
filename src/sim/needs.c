#include "sim/needs.h"

#include "model/legs.h"
#include "theory/chance.h"

#include <math.h>
#include <stdlib.h>

/* Something that a sampled request needs. It is broken once `up` falls to 0, and then takes one
 * from its parent's. A leg starts with its shards, a step with one more than the legs it can spare,
 * and a request, which has no parent, with 1. */
typedef struct clause {
    int32_t up;
    uint32_t parent;
} clause;

typedef struct membership {
    uint32_t place, clause; /* a place is shard * SP_USES + use */
} membership;

/* A step that asks shards drawn uniformly. */
typedef struct scatter {
    const sp_step *step;
    sp_use use;
    bool *member;
    uint32_t down;
    double *loss; /* by the number down; 0 until it is worked out */
} scatter;

struct sp_needs {
    const sp_query *query;
    uint32_t samples, failing;
    uint32_t *alone; /* by place, the sampled requests that need it and nothing else */
    uint32_t *first_link, *linked; /* by place, the clauses that it is in */
    clause *clauses;

    scatter *scatters;
    uint32_t scatter_count;
    double directory_miss;
    double product;
    bool uses[SP_USES];
};

typedef struct sampler {
    const sp_model *model;
    const sp_query *query;
    sp_needs *needs;
    sp_leg_finder finder;
    uint64_t *seen; /* by shard, the last request and use to need it alone */
    double *down;   /* by pool and use, from the textbook */
    membership *links;
    size_t link_count, link_capacity, clause_count, clause_capacity;
    clause *clauses;
} sampler;

sp_use sp_read_use(const sp_cluster *cluster, sp_read_from read_from)
{
    return read_from == SP_READ_PRIMARY && !cluster->leaderless ? SP_USE_READ_PRIMARY
                                                                : SP_USE_READ_ANY;
}

static sp_use use_of(const sp_model *model, const sp_step *step)
{
    return step->write ? SP_USE_WRITE : sp_read_use(&model->cluster, step->read_from);
}

double sp_textbook_down(const sp_model *model, const sp_pool *pool, sp_use use)
{
    const double machine = model->failures.parts[SP_PART_MACHINE].down;
    const double zone = model->failures.parts[SP_PART_ZONE].down;
    return sp_fewer_than(use == SP_USE_WRITE ? pool->write_quorum : pool->read_quorum,
                         pool->replicas, machine + zone - machine * zone);
}

double sp_typical_down(const sp_model *model, const uint32_t *shards, uint32_t count, sp_use use)
{
    const sp_pool *pool = NULL;
    double log_up = 0;
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        const sp_pool *const next = model->cluster.shard[shards ? shards[i] : i].pool;
        if (next != pool) log_up = log1p(-sp_textbook_down(model, next, use));
        pool = next;
        sum += log_up;
    }
    return -expm1(sum / count);
}

/* The chance that either of two independent things goes wrong. */
static double either(double a, double b)
{
    return a + b - a * b;
}

static uint32_t add_clause(sampler *in, uint32_t up, uint32_t parent)
{
    SP_RESERVE(in->clauses, in->clause_count, in->clause_capacity);
    in->clauses[in->clause_count] = (clause){(int32_t)up, parent};
    return (uint32_t)in->clause_count++;
}

/* Returns the leg's textbook chance of failing. */
static double add_leg(sampler *in, uint32_t parent, const sp_leg *leg, sp_use use)
{
    const sp_cluster *const cluster = &in->model->cluster;
    const uint32_t own = add_clause(in, leg->count, parent);
    double down = 1;
    for (uint32_t i = 0; i < leg->count; i++) {
        SP_RESERVE(in->links, in->link_count, in->link_capacity);
        in->links[in->link_count++] = (membership){leg->shards[i] * SP_USES + use, own};
        down *= in->down[(cluster->shard[leg->shards[i]].pool - cluster->pools) * SP_USES + use];
    }
    return down;
}

/* Whether the request needs this very shard for this use already. */
static bool is_repeat(sampler *in, const sp_leg *leg, sp_use use)
{
    const uint64_t mark = (uint64_t)in->needs->samples * SP_USES + use + 1;
    if (leg->count > 1) return false;
    const bool repeat = in->seen[leg->shards[0]] == mark;
    in->seen[leg->shards[0]] = mark;
    return repeat;
}

static double add_step(sampler *in, uint32_t request, const sp_step *step, uint32_t rank,
                       uint64_t stream)
{
    const sp_use use = use_of(in->model, step);
    uint32_t count = sp_find_keyed(&in->finder, step, rank, stream);
    double loss = 0;
    if (step->wait_for >= 1) {
        for (const sp_leg *leg = in->finder.legs; leg < in->finder.legs + count; leg++)
            if (!is_repeat(in, leg, use)) loss = either(loss, add_leg(in, request, leg, use));
        return loss;
    }
    count = sp_merge_legs(&in->finder, step, count);
    const uint32_t needed = sp_legs_needed(step, count);
    const uint32_t own = add_clause(in, count - needed + 1, request);
    for (uint32_t i = 0; i < count; i++) loss += add_leg(in, own, &in->finder.legs[i], use) / count;
    return sp_fewer_than(needed, count, loss);
}

/* Returns the request's textbook chance of failing. */
static double add_request(sampler *in, uint64_t stream)
{
    const sp_model *const model = in->model;
    const uint32_t tenant = sp_alias_pick(model->traffic->tenants->picker, sp_scramble(stream));
    const size_t links_before = in->link_count;
    const uint32_t request = add_clause(in, 1, SP_NONE);
    double loss = 0;
    for (const sp_step *step = in->query->steps; step < in->query->steps + in->query->step_count;
         step++) {
        if (!sp_asks_shards(step)) {
            if (step->target == SP_TO_LATER || !sp_lets_through(step, tenant, NULL, stream))
                step += step->body;
        } else if (step->target != SP_TO_SHARDS) {
            loss = either(loss, add_step(in, request, step, sp_rank_for(step, tenant, NULL, stream),
                                         sp_step_stream(step, stream)));
        }
    }
    if (in->link_count == links_before + 1) in->needs->alone[in->links[--in->link_count].place]++;
    if (in->link_count == links_before) in->clause_count = request;
    in->needs->samples++;
    return loss;
}

static void index_links(sp_arena *arena, const sampler *in, size_t places)
{
    sp_needs *const needs = in->needs;
    needs->first_link = SP_NEW(arena, uint32_t, places + 2);
    needs->linked = SP_NEW(arena, uint32_t, in->link_count);
    for (size_t i = 0; i < in->link_count; i++) needs->first_link[in->links[i].place + 2]++;
    for (size_t place = 0; place < places; place++)
        needs->first_link[place + 2] += needs->first_link[place + 1];
    for (size_t i = 0; i < in->link_count; i++)
        needs->linked[needs->first_link[in->links[i].place + 1]++] = in->links[i].clause;
    needs->clauses = SP_NEW(arena, clause, in->clause_count);
    for (size_t i = 0; i < in->clause_count; i++) needs->clauses[i] = in->clauses[i];
}

/* Requests that need one shard cost nothing to follow. The others cost a step for each link every
 * time a shard changes, so the sample stops at a few links a shard. */
static void sample_requests(sp_arena *arena, const sp_model *model, const sp_query *query,
                            uint64_t stream, sp_needs *needs)
{
    enum { LINKS_A_SHARD = 12, FEWEST_SAMPLES = 16, MOST_LINKS = 1 << 19 };
    const sp_cluster *const cluster = &model->cluster;
    const size_t places = (size_t)cluster->shards * SP_USES;
    const double most_links = fmin(LINKS_A_SHARD * (double)cluster->shards + 64, MOST_LINKS);
    const uint32_t most_samples = 4096 + 2 * cluster->shards;
    sampler in = {
        .model = model, .query = query, .needs = needs, .finder = sp_leg_finder_new(arena, model)};
    in.seen = SP_NEW(arena, uint64_t, cluster->shards);
    in.down = SP_NEW(arena, double, cluster->pool_count *SP_USES);
    for (size_t i = 0; i < cluster->pool_count * SP_USES; i++)
        in.down[i] = sp_textbook_down(model, &cluster->pools[i / SP_USES], (sp_use)(i % SP_USES));
    needs->alone = SP_NEW(arena, uint32_t, places);
    double product = 0;
    while (needs->samples < most_samples &&
           (needs->samples < FEWEST_SAMPLES || (double)in.link_count < most_links))
        product += add_request(&in, sp_next(&stream));
    needs->product = product / needs->samples;

    index_links(arena, &in, places);
    free(in.links);
    free(in.clauses);
}

static void add_scatter(sp_arena *arena, const sp_model *model, const sp_step *step,
                        sp_needs *needs)
{
    const sp_use use = use_of(model, step);
    bool *const member = SP_NEW(arena, bool, model->cluster.shards);
    for (uint32_t i = 0; i < step->shard_count; i++) member[step->shards[i]] = true;
    needs->scatters[needs->scatter_count++] =
        (scatter){step, use, member, 0, SP_NEW(arena, double, step->shard_count + 1)};
    needs->product = either(
        needs->product,
        step->weight * sp_fewer_than(sp_legs_needed(step, step->count), step->count,
                                     sp_typical_down(model, step->shards, step->shard_count, use)));
}

/* The product takes a request's steps as independent, unless they plainly need one same shard. It
 * would count a machine twice where two steps can need it in any other way. */
static bool has_product(const sp_model *model, const sp_query *query)
{
    const sp_step *first = NULL;
    bool plain = true;
    uint32_t count = 0;
    for (const sp_step *step = query->steps; step < query->steps + query->step_count; step++) {
        if (step->later || !sp_asks_shards(step)) continue;
        if (!count++) first = step;
        plain &= step->target != SP_TO_SHARDS && step->wait_for >= 1 &&
                 step->dataset->placement.most_shards == 1 &&
                 use_of(model, step) == use_of(model, first);
    }
    return count < 2 || plain;
}

sp_needs *sp_needs_sample(sp_arena *arena, const sp_model *model, const sp_query *query,
                          uint64_t stream)
{
    sp_needs *const needs = SP_NEW(arena, sp_needs, 1);
    needs->query = query;
    sample_requests(arena, model, query, stream, needs);
    needs->scatters = SP_NEW(arena, scatter, query->step_count);
    for (const sp_step *step = query->steps; step < query->steps + query->step_count; step++) {
        if (step->later) continue;
        if (step->target == SP_TO_DIRECTORY)
            needs->directory_miss = either(needs->directory_miss, step->weight * step->chance);
        if (!sp_asks_shards(step)) continue;
        needs->uses[use_of(model, step)] = true;
        if (step->target == SP_TO_SHARDS) add_scatter(arena, model, step, needs);
    }
    needs->product = either(needs->product,
                            needs->directory_miss * model->failures.parts[SP_PART_DIRECTORY].down);
    if (!has_product(model, query)) needs->product = NAN;
    return needs;
}

bool sp_needs_change(sp_needs *needs, uint32_t shard, sp_use use, bool down)
{
    if (!needs->uses[use]) return false;
    const uint32_t place = shard * SP_USES + use;
    const uint32_t sign = down ? 1 : UINT32_MAX;
    needs->failing += sign * needs->alone[place];
    for (uint32_t i = needs->first_link[place]; i < needs->first_link[place + 1]; i++) {
        uint32_t at = needs->linked[i];
        for (; at != SP_NONE; at = needs->clauses[at].parent) {
            needs->clauses[at].up += down ? -1 : 1;
            if (needs->clauses[at].up != !down) break;
        }
        if (at == SP_NONE) needs->failing += sign;
    }
    for (scatter *step = needs->scatters; step < needs->scatters + needs->scatter_count; step++)
        if (step->use == use && step->member[shard]) step->down += sign;
    return true;
}

static double scatter_loss(scatter *step)
{
    const sp_step *const asks = step->step;
    if (step->down && step->loss[step->down] == 0)
        step->loss[step->down] = sp_overlap_above(asks->shard_count, step->down, asks->count,
                                                  asks->count - sp_legs_needed(asks, asks->count));
    return step->loss[step->down];
}

/* Steps behind one gate are taken together or not at all. `next` moves through the scatters. */
static double loss_of_scatters(const sp_step *step, const sp_step *end, scatter **next)
{
    double loss = 0;
    for (; step < end; step += 1 + step->body) {
        if (step->target == SP_TO_SHARDS) {
            loss = either(loss, scatter_loss((*next)++));
        } else if (step->body && step->target != SP_TO_LATER) {
            const double behind = loss_of_scatters(step + 1, step + 1 + step->body, next);
            const sp_step *inner = step + 1;
            while (inner->target == SP_TO_DIRECTORY) inner++;
            if (step->weight > 0) loss = either(loss, behind * inner->weight / step->weight);
        }
    }
    return loss;
}

double sp_needs_loss(sp_needs *needs, bool directory_down)
{
    const sp_step *const steps = needs->query->steps;
    scatter *next = needs->scatters;
    const double loss = either((double)needs->failing / needs->samples,
                               loss_of_scatters(steps, steps + needs->query->step_count, &next));
    return directory_down ? either(loss, needs->directory_miss) : loss;
}

double sp_needs_directory_miss(const sp_needs *needs)
{
    return needs->directory_miss;
}

double sp_needs_product(const sp_needs *needs)
{
    return needs->product;
}
