#include "sim/needs.h"

#include "model/legs.h"
#include "theory/chance.h"

#include <math.h>
#include <stdlib.h>

/* A sampled request's need for one of some shards. */
typedef struct clause {
    uint32_t up, request;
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
    uint32_t samples, failing;
    uint32_t *alone; /* by place, the sampled requests that need it and nothing else */
    uint32_t *first_link, *linked; /* by place, the clauses that it is in */
    clause *clauses;
    uint32_t *broken; /* by request, its clauses with no shard up */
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

/* Returns the clause's textbook chance of failing, or 0 if the request has it already. */
static double add_clause(sampler *in, uint32_t request, const sp_leg *leg, sp_use use)
{
    const sp_cluster *const cluster = &in->model->cluster;
    if (leg->count == 1) {
        uint64_t *const seen = &in->seen[leg->shards[0]];
        const uint64_t mark = (uint64_t)request * SP_USES + use + 1;
        if (*seen == mark) return 0;
        *seen = mark;
    }
    double down = 1;
    for (uint32_t i = 0; i < leg->count; i++) {
        SP_RESERVE(in->links, in->link_count, in->link_capacity);
        in->links[in->link_count++] =
            (membership){leg->shards[i] * SP_USES + use, (uint32_t)in->clause_count};
        down *= in->down[(cluster->shard[leg->shards[i]].pool - cluster->pools) * SP_USES + use];
    }
    SP_RESERVE(in->clauses, in->clause_count, in->clause_capacity);
    in->clauses[in->clause_count++] = (clause){leg->count, request};
    return down;
}

/* Returns the request's textbook chance of failing. */
static double add_request(sampler *in, uint32_t request, uint64_t stream)
{
    const sp_model *const model = in->model;
    const uint32_t tenant = sp_alias_pick(model->traffic->tenants->picker, sp_scramble(stream));
    const size_t links_before = in->link_count;
    double loss = 0;
    for (const sp_step *step = in->query->steps; step < in->query->steps + in->query->step_count;
         step++) {
        if (step->target != SP_TO_OWNERS && step->target != SP_TO_RANGE) continue;
        const uint32_t count =
            sp_find_keyed(&in->finder, step, sp_rank_for(step, tenant, NULL, stream),
                          sp_step_stream(step, stream));
        for (uint32_t i = 0; i < count; i++)
            loss = either(loss, add_clause(in, request, &in->finder.legs[i], use_of(model, step)));
    }
    if (in->link_count == links_before + 1) {
        in->needs->alone[in->links[--in->link_count].place]++;
        in->clause_count--;
    }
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
        product += add_request(&in, needs->samples++, sp_next(&stream));
    needs->product = product / needs->samples;
    needs->broken = SP_NEW(arena, uint32_t, needs->samples);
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
        sp_any_of(step->count, sp_typical_down(model, step->shards, step->shard_count, use)));
}

sp_needs *sp_needs_sample(sp_arena *arena, const sp_model *model, const sp_query *query,
                          uint64_t stream)
{
    sp_needs *const needs = SP_NEW(arena, sp_needs, 1);
    sample_requests(arena, model, query, stream, needs);
    needs->scatters = SP_NEW(arena, scatter, query->step_count);
    for (const sp_step *step = query->steps; step < query->steps + query->step_count; step++) {
        if (step->target == SP_TO_DIRECTORY) {
            needs->directory_miss = either(needs->directory_miss, step->chance);
            continue;
        }
        needs->uses[use_of(model, step)] = true;
        if (step->target == SP_TO_SHARDS) add_scatter(arena, model, step, needs);
    }
    needs->product = either(needs->product,
                            needs->directory_miss * model->failures.parts[SP_PART_DIRECTORY].down);
    return needs;
}

bool sp_needs_change(sp_needs *needs, uint32_t shard, sp_use use, bool down)
{
    if (!needs->uses[use]) return false;
    const uint32_t place = shard * SP_USES + use;
    const uint32_t sign = down ? 1 : UINT32_MAX;
    needs->failing += sign * needs->alone[place];
    for (uint32_t i = needs->first_link[place]; i < needs->first_link[place + 1]; i++) {
        clause *const need = &needs->clauses[needs->linked[i]];
        need->up -= sign;
        if (need->up != !down) continue;
        needs->broken[need->request] += sign;
        if (needs->broken[need->request] == down) needs->failing += sign;
    }
    for (scatter *step = needs->scatters; step < needs->scatters + needs->scatter_count; step++)
        if (step->use == use && step->member[shard]) step->down += sign;
    return true;
}

double sp_needs_loss(sp_needs *needs, bool directory_down)
{
    double loss = (double)needs->failing / needs->samples;
    for (scatter *step = needs->scatters; step < needs->scatters + needs->scatter_count; step++) {
        if (step->down && step->loss[step->down] == 0)
            step->loss[step->down] =
                sp_overlap_above(step->step->shard_count, step->down, step->step->count, 0);
        loss = either(loss, step->loss[step->down]);
    }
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
