/* Times shardplan against baseline.c. Speed is the baseline's CPU time over shardplan's for the
 * same number of requests: whole processes, one thread, every CSV written, the median of
 * alternating runs. */
#include "base/text.h"
#include "report/stored.h"

#include <fcntl.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
extern char **environ;
#define RSS_PER_MIB 1048576.0
#else
#define RSS_PER_MIB 1024.0
#endif

#define OUTPUT SCRATCH "/output.csv"
#define RESULTS SCRATCH "/results"

enum { ROUNDS = 5 };
enum { REQUESTS, MEAN, P50, P99, FIGURES };

typedef struct model {
    const char *name, *requests;
    double goal;
} model;

static const model models[] = {
    {"point", "10000000", 9.3},
    {"fanout", "2000000", 9.1},
    {"hedged", "2000000", 5.5},
};

typedef struct measured {
    double seconds[ROUNDS], peak_mib, figures[FIGURES];
} measured;

static double seconds_in(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* Returns the exit status, or -1. */
static int time_once(const char *const *command, measured *program, int round)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, OUTPUT, O_WRONLY | O_CREAT | O_TRUNC,
                                     0666);
    pid_t child = 0;
    const int cause =
        posix_spawn(&child, *command, &actions, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    struct rusage usage;
    if (cause || wait4(child, &status, 0, &usage) != child || !WIFEXITED(status)) return -1;
    program->seconds[round] = seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime);
    program->peak_mib = fmax(program->peak_mib, (double)usage.ru_maxrss / RSS_PER_MIB);
    return WEXITSTATUS(status);
}

static bool read_baseline(double *figures, sp_error *error)
{
    const sp_csv_request request = {.path = OUTPUT, .format.decimal = '.'};
    sp_csv_in *const in = sp_csv_in_open(&request, error);
    if (!in) return false;
    bool read = sp_csv_in_next(in, error);
    for (size_t i = 0; read && i < FIGURES; i++) read = sp_csv_in_number(in, i, &figures[i], error);
    sp_csv_in_close(in);
    return read;
}

static bool read_summary(sp_arena *arena, double *figures, sp_error *error)
{
    static const char *const metrics[FIGURES] = {"requests", "mean", "p50", "p99"};
    sp_stored stored = sp_stored_at(arena, RESULTS);
    sp_stored_rows rows =
        sp_stored_open(&stored, "summary.csv", SP_COLUMNS("query", "metric", "value"));
    while (sp_stored_next(&rows))
        for (size_t i = 0; i < FIGURES; i++)
            if (sp_stored_is(&rows, "query", "all") && sp_stored_is(&rows, "metric", metrics[i]))
                figures[i] = sp_stored_number(&rows, "value");
    *error = stored.error;
    return error->status == SP_OK;
}

/* Returns requests a second. */
static double print_program(const char *name, measured *program)
{
    const double seconds = gsl_stats_median(program->seconds, 1, ROUNDS);
    const double *const figures = program->figures;
    printf("  %-10s %9.0f %8.3f %9.1f %8.3f %8.3f %8.3f\n", name, figures[REQUESTS], seconds,
           program->peak_mib, figures[MEAN], figures[P50], figures[P99]);
    return figures[REQUESTS] / seconds;
}

static bool compare(sp_arena *arena, const model *subject, sp_error *error)
{
    const char *const file = sp_format(arena, "%s/%s.yaml", MODELS, subject->name);
    const char *const results = RESULTS;
    const char *const run[] = {PROGRAM,      "run",     file,    "--threads", "1",
                               "--no-plots", "--quiet", "--out", results,     NULL};
    const char *const run_baseline[] = {BASELINE, subject->name, subject->requests, NULL};
    measured shardplan = {0};
    measured baseline = {0};
    for (int round = 0; round < ROUNDS; round++) {
        const int status = time_once(run, &shardplan, round);
        if (status == SP_BAD_INPUT) {
            printf("%s: not measured, because shardplan refuses the scenario\n\n", subject->name);
            return true;
        }
        if (status != SP_OK) return sp_fail_system(error, "shardplan failed on %s", file);
        if (time_once(run_baseline, &baseline, round) != SP_OK)
            return sp_fail_system(error, "the baseline failed on %s", subject->name);
    }
    if (!read_baseline(baseline.figures, error) || !read_summary(arena, shardplan.figures, error))
        return false;
    printf("%-12s %9s %8s %9s %8s %8s %8s\n", subject->name, "requests", "CPU s", "peak MiB",
           "mean ms", "p50 ms", "p99 ms");
    const double baseline_rate = print_program("baseline", &baseline);
    const double speed = print_program("shardplan", &shardplan) / baseline_rate;
    printf("  %.2f times the baseline's speed; the goal is %.1f\n\n", speed, subject->goal);
    return true;
}

static bool measure(const char *name, sp_error *error)
{
    sp_hint hint = {.typed = name};
    for (size_t i = 0; i < SP_COUNT(models); i++) {
        sp_hint_offer(&hint, models[i].name);
        if (!sp_equal(name, models[i].name)) continue;
        sp_arena arena = {0};
        const bool compared = compare(&arena, &models[i], error);
        sp_arena_free(&arena);
        fflush(stdout);
        return compared;
    }
    return sp_fail(error, SP_NOWHERE, "there is no model '%s'; %s", name, sp_hint_text(&hint));
}

int main(int argc, char **argv)
{
    const size_t count = argc > 1 ? (size_t)argc - 1 : SP_COUNT(models);
    for (size_t i = 0; i < count; i++) {
        sp_error error = {SP_COULD_NOT_FINISH, "the baseline printed no figures"};
        if (measure(argc > 1 ? argv[i + 1] : models[i].name, &error)) continue;
        fprintf(stderr, "bench: %s\n", error.message);
        return (int)error.status;
    }
    return 0;
}
