/* The targets beyond the baseline's three models. Each figure is the least of alternating runs. */
#include "bench.h"

enum { ROUNDS = 3 };

static void judge(const char *what, double figure, const char *goal, bool met)
{
    printf("  %-50s %7.2f  goal %-12s %s\n", what, figure, goal, met ? "met" : "NOT MET");
}

static void time_mix(void)
{
    static const double hedged_calls = 2e6 * 4.224; /* the baseline does not count them */
    usage mix = {0};
    usage baseline = {0};
    for (int round = 0; round < ROUNDS; round++) {
        keep_least(&mix, (command){PROGRAM, "run mix.yaml" ONE_THREAD, NULL});
        keep_least(&baseline, (command){BASELINE, "hedged 2000000", NULL});
    }
    const double speed = last_result("calls") / mix.cpu / (hedged_calls / baseline.cpu);
    judge("calls a second, over the baseline's on hedged", speed, "2 or more", speed >= 2);
}

/* The rate grows with the shards, so each is as busy, and the run has as many calls. */
static void time_shards(void)
{
    sp_arena arena = {0};
    double before = 0;
    for (unsigned shards = 10; shards <= 100000; shards *= 10) {
        const char *const settings =
            sp_format(&arena,
                      "cluster.shards=%u; workload.rate=%u/s; duration=%gs; tenants.count=100k; "
                      "tenants.zipf=0",
                      shards, 100 * shards, 1e5 / shards);
        usage least = {0};
        for (int round = 0; round < ROUNDS; round++)
            keep_least(&least, (command){PROGRAM, "run point.yaml" ONE_THREAD, settings});
        const double cost = 1e9 * least.cpu / last_result("calls");
        const char *const what = sp_format(&arena, "%6u shards: %5.1f ns a call, %3.0f MiB%s",
                                           shards, cost, least.mib, before > 0 ? "; growth" : "");
        if (before == 0) {
            printf("  %s\n", what);
        } else if (shards <= 1000) {
            judge(what, cost / before, "under 1.5", cost < 1.5 * before);
        } else {
            printf("  %-50s %7.2f\n", what, cost / before);
        }
        before = cost;
    }
    sp_arena_free(&arena);
}

static void measure_memory(void)
{
    /* A longer run meets rarer latencies, whose bins take a few more pages. */
    const usage brief = time_once((command){PROGRAM, "run mix.yaml" ONE_THREAD, NULL});
    const usage longer = time_once((command){PROGRAM, "run mix.yaml" ONE_THREAD, "duration=1000s"});
    judge("peak memory at ten times the duration, times", longer.mib / brief.mib, "1, within 5%",
          longer.mib < 1.05 * brief.mib);
    const usage many =
        time_once((command){PROGRAM, "run mix.yaml --threads 2 --quiet --out " RESULTS,
                            "tenants.count=2M; replications=5"});
    judge("MiB for 2M tenants, 5 replications, 2 threads", many.mib, "256 or less",
          many.mib <= 256);
}

static void time_threads(void)
{
#define COMPARISON "run mix.yaml --compare range,hash,ring,directory --no-plots --out " RESULTS
    static const char settings[] = "duration=30s; replications=5";
    usage one = {0};
    usage two = {0};
    for (int round = 0; round < ROUNDS; round++) {
        keep_least(&one, (command){PROGRAM, COMPARISON " --threads 1", settings});
        keep_least(&two, (command){PROGRAM, COMPARISON " --threads 2", settings});
    }
    judge("speed of two threads over one, on four variants", one.wall / two.wall, "1.8 or more",
          one.wall >= 1.8 * two.wall);
}

static void time_tasklane(void)
{
    usage least = {0};
    for (int round = 0; round < ROUNDS; round++)
        keep_least(&least,
                   (command){PROGRAM, "run tasklane.yaml --threads 2 --out " RESULTS, NULL});
    judge("seconds on the clock, with plots and report", least.wall, "1.2 or less",
          least.wall <= 1.2);
    printf("  %-50s %7.2f\n", "seconds of CPU time", least.cpu);
}

/* Scenarios that use many features at once, and that nothing was tuned for. */
static void time_untuned(void)
{
    static const char *const runs[][2] = {{"shop", "run shop.yaml" ONE_THREAD},
                                          {"sensors", "run sensors.yaml" ONE_THREAD}};
    for (size_t i = 0; i < SP_COUNT(runs); i++) {
        usage least = {0};
        for (int round = 0; round < ROUNDS; round++)
            keep_least(&least, (command){PROGRAM, runs[i][1], NULL});
        printf("  %-8s %5.2f s, %5.1f ns a call, %3.0f MiB\n", runs[i][0], least.cpu,
               1e9 * least.cpu / last_result("calls"), least.mib);
    }
}

void time_targets(choice *chosen)
{
    static const struct {
        const char *name;
        void (*measure)(void);
    } targets[] = {{"mix", time_mix},           {"shards", time_shards},
                   {"memory", measure_memory},  {"threads", time_threads},
                   {"tasklane", time_tasklane}, {"untuned", time_untuned}};
    for (size_t i = 0; i < SP_COUNT(targets); i++) {
        if (!is_wanted(chosen, targets[i].name)) continue;
        printf("\n%s\n", targets[i].name);
        targets[i].measure();
    }
}
