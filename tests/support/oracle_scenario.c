#include "support/oracle_scenario.h"

#include "support/check.h"

#include <math.h>
#include <shardplan/shardplan.h>

/* The draws of one statement must not hang on the order in which C evaluates arguments, so each
 * statement makes one. */
typedef struct writer {
    FILE *out;
    uint64_t stream;
    bool lockstep; /* round constant times and even arrivals, so that many things tie */
    bool pool_has_service;
    uint32_t shards, fewest_replicas;
} writer;

static uint32_t between(writer *w, uint32_t least, uint32_t most)
{
    return least + sp_below(sp_next(&w->stream), most - least + 1);
}

static bool one_in(writer *w, uint32_t count)
{
    return between(w, 1, count) == 1;
}

static void write_word(writer *w, const char *key, const char *const *words, uint32_t count)
{
    fprintf(w->out, "%s: %s, ", key, words[between(w, 0, count - 1)]);
}

#define WRITE_ONE_OF(w, key, ...)                          \
    write_word(w, key, (const char *const[]){__VA_ARGS__}, \
               SP_COUNT(((const char *const[]){__VA_ARGS__})))

static uint32_t write_count(writer *w, const char *key, uint32_t least, uint32_t most)
{
    const uint32_t count = between(w, least, most);
    fprintf(w->out, "%s: %u, ", key, count);
    return count;
}

static void write_time(writer *w, const char *key)
{
    if (w->lockstep) {
        WRITE_ONE_OF(w, key, "0.5ms", "1ms", "2ms",
                     "{type: mix, parts: [{share: 75%, time: 1ms}, {share: 25%, time: 3ms}]}");
    } else {
        WRITE_ONE_OF(w, key, "1.3ms", "{type: exponential, mean: 1ms}", "{p50: 1ms, p99: 8ms}",
                     "{type: uniform, min: 0.2ms, max: 3ms}",
                     "{type: pareto, min: 0.5ms, alpha: 2.5}");
    }
}

static void write_workers(writer *w)
{
    if (one_in(w, 8)) {
        fputs("workers: unlimited, ", w->out);
    } else {
        write_count(w, "workers", 1, one_in(w, 2) ? 3 : 40);
    }
}

static void write_read_from(writer *w)
{
    WRITE_ONE_OF(w, "read_from", "primary", "random", "least-loaded", "two-choices");
}

static void write_quorum(writer *w, const char *key)
{
    if (one_in(w, 3)) return;
    if (one_in(w, 2)) {
        WRITE_ONE_OF(w, key, "majority", "all");
    } else {
        write_count(w, key, 1, w->fewest_replicas);
    }
}

static void write_pool(writer *w)
{
    fputs("\n  pools: {odd: {", w->out);
    fprintf(w->out, "shards: %u-%u, ", between(w, 0, w->shards - 1), w->shards - 1);
    if (one_in(w, 2)) write_workers(w);
    w->pool_has_service = one_in(w, 2);
    if (w->pool_has_service) write_time(w, "service");
    if (one_in(w, 2)) WRITE_ONE_OF(w, "slowdown", "0.5", "2", "3");
    if (one_in(w, 2)) {
        const uint32_t replicas = write_count(w, "replicas", 1, 5);
        if (replicas < w->fewest_replicas) w->fewest_replicas = replicas;
    }
    fputs("}},\n  ", w->out);
}

static void write_cluster(writer *w)
{
    fputs("cluster: {", w->out);
    w->shards = write_count(w, "shards", 1, 7);
    const uint32_t replicas = w->fewest_replicas = write_count(w, "replicas", 1, 5);
    write_workers(w);
    write_time(w, "service");
    if (one_in(w, 2)) write_time(w, "network");
    if (one_in(w, 3)) write_pool(w);
    if (replicas > 1) {
        WRITE_ONE_OF(w, "replication", "primary", "primary", "leaderless");
        write_quorum(w, "write_quorum");
        write_quorum(w, "read_quorum");
        if (!one_in(w, 4)) write_read_from(w);
    }
    fputs("}\n", w->out);
}

static void write_tenants(writer *w)
{
    fputs("tenants: {", w->out);
    write_count(w, "count", 10, 100);
    WRITE_ONE_OF(w, "zipf", "0", "0.7", "1.3");
    WRITE_ONE_OF(w, "hottest", "random", "first");
    fputs("}\n", w->out);
}

static void write_directory(writer *w)
{
    fputs("strategy: directory, ", w->out);
    WRITE_ONE_OF(w, "balance", "load", "count", "hash");
    if (one_in(w, 5)) return;
    fputs("lookup: {", w->out);
    write_time(w, "time");
    WRITE_ONE_OF(w, "cache_hit", "0%", "50%", "90%");
    fputs("}", w->out);
}

static void write_shuffle(writer *w)
{
    fputs("strategy: shuffle, ", w->out);
    write_count(w, "size", 1, w->shards < 4 ? w->shards : 4);
    write_read_from(w);
    WRITE_ONE_OF(w, "consistency", "eventual", "strong", "none");
}

static void write_placement(writer *w)
{
    fputs("placement: {", w->out);
    if (one_in(w, 2)) {
        write_shuffle(w);
    } else if (one_in(w, 2)) {
        write_directory(w);
    } else {
        WRITE_ONE_OF(w, "strategy", "hash", "range");
    }
    fputs("}\n", w->out);
}

static void write_fanout(writer *w)
{
    if (w->shards == 1 || one_in(w, 3)) {
        fprintf(w->out, "fanout: {keys: %u}, ", between(w, 2, 5));
    } else if (one_in(w, 2)) {
        write_count(w, "fanout", 2, w->shards);
    } else {
        fputs("fanout: all, ", w->out);
    }
    WRITE_ONE_OF(w, "work", "full", "split");
}

static void write_query(writer *w, uint32_t number, uint32_t percent)
{
    fprintf(w->out, "    q%u: {share: %u%%, ", number, percent);
    if (one_in(w, 2)) {
        fputs("kind: write, ", w->out);
    } else if (w->fewest_replicas > 1 && one_in(w, 3)) {
        write_read_from(w);
    }
    if (!w->pool_has_service && one_in(w, 4)) write_time(w, "service");
    if (one_in(w, 2)) write_fanout(w);
    fputs("}\n", w->out);
}

/* Leaves the block open for its rate. */
static void write_workload(writer *w)
{
    fputs("workload:\n  queries:\n", w->out);
    for (uint32_t number = 0, left = 100; left; number++) {
        const uint32_t percent = number == 3 ? left : 10 * between(w, 1, left / 10);
        write_query(w, number, percent);
        left -= percent;
    }
    if (w->lockstep) {
        fputs("  arrivals: even\n", w->out);
    } else if (one_in(w, 3)) {
        fputs("  arrivals: {burst: 3, share: 20%, length: 4ms}\n", w->out);
    }
}

sp_study *prepared_study(const char *yaml)
{
    sp_error error;
    sp_scenario *const scenario = sp_scenario_parse(yaml, "test.yaml", &error);
    sp_study *const study = scenario ? sp_study_prepare(scenario, &error) : NULL;
    sp_scenario_free(scenario);
    if (study) return study;
    fputs(yaml, stderr);
    fail_msg("%s", error.message);
    return NULL;
}

/* Requests a millisecond that fill the busiest machine. Unlimited workers count as a few. */
static double capacity_of(const char *settings)
{
    sp_study *const study =
        prepared_study(sp_format(scratch_arena(), "%s  rate: 1000/s\n", settings));
    const sp_model *const model = study->cases[0].model;
    double busiest = 0;
    for (uint32_t s = 0; s < model->cluster.shards; s++) {
        const sp_shard *const shard = &model->cluster.shard[s];
        const double workers = shard->pool->workers == SP_UNLIMITED ? 4 : shard->pool->workers;
        for (uint32_t r = 0; r < shard->pool->replicas; r++)
            busiest = fmax(busiest, model->demand.machine[shard->first + r].load / workers);
    }
    sp_study_free(study);
    return 1 / busiest;
}

const char *random_scenario(uint32_t seed)
{
    sp_builder yaml;
    writer w = {.out = sp_builder_open(&yaml), .stream = sp_stream(seed, "random scenario")};
    w.lockstep = one_in(&w, 4);
    fprintf(w.out, "seed: %u\nreplications: %u\n", seed, between(&w, 1, 2));
    write_cluster(&w);
    write_tenants(&w);
    write_placement(&w);
    write_workload(&w);
    const char *const settings = sp_builder_close(&yaml, scratch_arena());

    double rate = capacity_of(settings) * between(&w, 3, 16) / 10;
    if (w.lockstep) rate = exp2(round(log2(rate)));
    /* Many workers take a few service times to fill. */
    const double duration = fmax(20 * between(&w, 5, 15) / rate, 5);
    return sp_format(scratch_arena(), "%s  rate: %.10g/s\nduration: %.10gms\nwarmup: %.10gms\n",
                     settings, 1000 * rate, duration, duration * between(&w, 0, 2) / 4);
}
