/* Runs a study on threads. A job is one replication, or one variant's outages. Jobs are taken in
 * order and pooled in order, so at most one variant for each thread is in memory at a time. */
#include "study/pilot.h"
#include "study/study.h"
#include "study/summary.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

typedef struct case_run {
    sp_totals *totals; /* NULL until its model is ready */
    sp_arena outage_arena;
    const sp_outages *outages;
    uint32_t jobs_done, replications_pooled;
} case_run;

typedef struct runner {
    sp_study *study;
    case_run *runs;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t next_case;
    uint32_t next_job;
    unsigned working;
    bool failed;
    sp_error *error;
    atomic_uint_least64_t calls;
} runner;

static uint32_t job_count(const sp_case *at)
{
    return at->size.replications + at->size.has_outages;
}

/* Holding the lock. */
static void note_failure(runner *run, const sp_error *error)
{
    if (!run->failed) *run->error = *error;
    run->failed = true;
}

/* Each of these is entered and left holding the lock, and lets it go for the slow part. */

static void open_case(runner *run, sp_case *at, case_run *state)
{
    sp_error error;
    pthread_mutex_unlock(&run->lock);
    if (!at->model) at->model = sp_model_take(run->study->traffic, at->spec, &error);
    if (at->model) sp_add_slices(at->model, at->slos);
    sp_totals *const totals =
        at->model && sp_time_hedges(at->model, &error) ? sp_totals_new(at->model) : NULL;
    pthread_mutex_lock(&run->lock);
    state->totals = totals;
    if (!totals) note_failure(run, &error);
    pthread_cond_broadcast(&run->changed);
}

static void run_outages(runner *run, const sp_case *at, case_run *state)
{
    pthread_mutex_unlock(&run->lock);
    state->outages = sp_simulate_outages(&state->outage_arena, at->model);
    pthread_mutex_lock(&run->lock);
}

static void run_replication(runner *run, const sp_case *at, case_run *state, uint32_t replication)
{
    sp_error error;
    pthread_mutex_unlock(&run->lock);
    sp_tally *const tally = sp_tally_new(at->model, &run->calls);
    const sp_sink sink = sp_tally_sink(tally);
    const bool simulated =
        sp_simulate(at->model, at->first_replication + replication, &sink, &error);
    pthread_mutex_lock(&run->lock);
    if (!simulated) note_failure(run, &error);
    while (!run->failed && state->replications_pooled < replication)
        pthread_cond_wait(&run->changed, &run->lock);
    if (run->failed) {
        sp_tally_free(tally);
        return;
    }
    pthread_mutex_unlock(&run->lock);
    sp_totals_add(state->totals, tally);
    pthread_mutex_lock(&run->lock);
    state->replications_pooled++;
}

static void close_case(runner *run, sp_case *at, case_run *state)
{
    pthread_mutex_unlock(&run->lock);
    sp_summarize(state->totals, state->outages, at->slos, &at->result);
    sp_totals_free(state->totals);
    sp_arena_free(&state->outage_arena);
    sp_model_give(run->study->traffic, at->model);
    pthread_mutex_lock(&run->lock);
    at->model = NULL;
    state->totals = NULL;
}

static void run_next_job(runner *run)
{
    sp_case *const at = &run->study->cases[run->next_case];
    case_run *const state = &run->runs[run->next_case];
    const uint32_t job = run->next_job++;
    if (run->next_job == job_count(at)) {
        run->next_case++;
        run->next_job = 0;
    }
    if (job == 0) open_case(run, at, state);
    while (!run->failed && !state->totals) pthread_cond_wait(&run->changed, &run->lock);
    if (run->failed) return;
    if (at->size.has_outages && job == 0) {
        run_outages(run, at, state);
    } else {
        run_replication(run, at, state, job - at->size.has_outages);
    }
    pthread_cond_broadcast(&run->changed);
    if (++state->jobs_done == job_count(at) && !run->failed) close_case(run, at, state);
}

static void *work(void *context)
{
    runner *const run = context;
    pthread_mutex_lock(&run->lock);
    while (!run->failed && run->next_case < run->study->count) run_next_job(run);
    run->working--;
    pthread_cond_broadcast(&run->changed);
    pthread_mutex_unlock(&run->lock);
    return NULL;
}

/* No more than there are jobs, or than fit in memory. */
static unsigned choose_threads(const sp_study *study, unsigned wanted)
{
    double jobs = 0;
    double bytes = 1;
    for (const sp_case *at = study->cases; at < study->cases + study->count; at++) {
        jobs += job_count(at);
        bytes = fmax(bytes, at->size.shared_bytes + at->size.bytes_a_thread);
    }
    const double threads = wanted ? wanted : (double)sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)fmax(1, fmin(fmin(threads, jobs), sp_memory_available() / bytes));
}

static void watch(runner *run, const sp_run_options *options)
{
    enum { NANOSECONDS = 1000000000, REFRESH = NANOSECONDS / 5 };
    double calls = 0;
    for (const sp_case *at = run->study->cases; at < run->study->cases + run->study->count; at++)
        calls += at->size.calls * at->size.duration / (at->size.duration + at->size.warmup);
    while (run->working) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + REFRESH) / NANOSECONDS;
        until.tv_nsec = (until.tv_nsec + REFRESH) % NANOSECONDS;
        while (run->working && pthread_cond_timedwait(&run->changed, &run->lock, &until) == 0) {
        }
        if (!run->working) break;
        pthread_mutex_unlock(&run->lock);
        options->progress(options->context, fmin((double)atomic_load(&run->calls) / calls, 1));
        pthread_mutex_lock(&run->lock);
    }
}

bool sp_study_run(sp_study *study, const sp_run_options *options, sp_error *error)
{
    runner run = {.study = study,
                  .runs = SP_ALLOCATE(case_run, study->count),
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .changed = PTHREAD_COND_INITIALIZER,
                  .error = error};
    const unsigned wanted = choose_threads(study, options->threads);
    pthread_t *const threads = SP_ALLOCATE(pthread_t, wanted);
    pthread_mutex_lock(&run.lock);
    while (run.working < wanted && pthread_create(&threads[run.working], NULL, work, &run) == 0)
        run.working++;
    const unsigned started = run.working;
    if (!started)
        run.failed =
            !sp_fail_system(error, "cannot start a thread; raise the limit on processes or memory");
    if (options->progress) watch(&run, options);
    pthread_mutex_unlock(&run.lock);
    for (unsigned i = 0; i < started; i++) pthread_join(threads[i], NULL);
    for (size_t i = 0; i < study->count; i++) {
        sp_totals_free(run.runs[i].totals);
        sp_arena_free(&run.runs[i].outage_arena);
    }
    free(threads);
    free(run.runs);
    return !run.failed;
}
