/* Runs a study on threads. A job is one replication, or one variant's outages. Jobs are taken in
 * order and pooled in order, so at most one variant for each thread is in memory at a time. */
#include "study/jobs.h"
#include "study/pilot.h"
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
    uint32_t jobs_taken, jobs_done, replications_pooled;
    bool all_taken;
} case_run;

typedef struct runner {
    sp_study *study;
    case_run *runs;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    const sp_job_store *store;
    size_t next_case, next_job;
    size_t jobs_before; /* in the cases before the next */
    unsigned working;
    bool failed;
    sp_error *error;
    atomic_uint_least64_t calls;
} runner;

static uint32_t job_count(const sp_case *at)
{
    return at->size.replications + at->size.has_outages;
}

size_t sp_job_count(const sp_study *study)
{
    size_t jobs = 0;
    for (size_t i = 0; i < study->count; i++) jobs += job_count(&study->cases[i]);
    return jobs;
}

/* Moves on to the case that has the next job. */
static void find_next_case(runner *run)
{
    for (; run->next_case < run->study->count; run->next_case++) {
        const uint32_t jobs = job_count(&run->study->cases[run->next_case]);
        if (run->next_job < run->jobs_before + jobs) break;
        run->jobs_before += jobs;
        run->runs[run->next_case].all_taken = true;
    }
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
    const bool ready = at->model && (run->store->load || sp_time_hedges(at->model, &error));
    sp_totals *const totals = ready ? sp_totals_new(at->model) : NULL;
    pthread_mutex_lock(&run->lock);
    state->totals = totals;
    if (!totals) note_failure(run, &error);
    pthread_cond_broadcast(&run->changed);
}

static void run_outages(runner *run, sp_job job, case_run *state)
{
    const sp_job_store *const store = run->store;
    sp_error error;
    pthread_mutex_unlock(&run->lock);
    job.outages = SP_NEW(&state->outage_arena, sp_outages, 1);
    if (store->load) {
        job.outages->queries = SP_NEW(&state->outage_arena, sp_loss, job.model->query_count);
    } else {
        *job.outages = *sp_simulate_outages(&state->outage_arena, job.model);
    }
    const bool done = (!store->load || store->load(store->context, &job, &error)) &&
                      (!store->save || store->save(store->context, &job, &error));
    state->outages = job.outages;
    pthread_mutex_lock(&run->lock);
    if (!done) note_failure(run, &error);
}

static void run_replication(runner *run, sp_job job, case_run *state, uint32_t replication)
{
    const uint32_t first = run->study->cases[state - run->runs].first_replication;
    const sp_job_store *const store = run->store;
    sp_error error;
    pthread_mutex_unlock(&run->lock);
    sp_tally *const tally = job.tally = sp_tally_new(job.model, &run->calls);
    const bool done = (store->load ? store->load(store->context, &job, &error)
                                   : sp_tally_replication(tally, first + replication, &error)) &&
                      (!store->save || store->save(store->context, &job, &error));
    pthread_mutex_lock(&run->lock);
    if (!done) note_failure(run, &error);
    while (!run->failed && !store->save && state->replications_pooled < replication)
        pthread_cond_wait(&run->changed, &run->lock);
    if (run->failed || store->save) {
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
    if (!run->store->save) sp_summarize(state->totals, state->outages, at->slos, &at->result);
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
    const size_t number = run->next_job;
    const uint32_t index = (uint32_t)(number - run->jobs_before);
    run->next_job += run->store->stride;
    find_next_case(run);
    if (state->jobs_taken++ == 0) open_case(run, at, state);
    while (!run->failed && !state->totals) pthread_cond_wait(&run->changed, &run->lock);
    if (run->failed) return;
    const sp_job job = {.number = number, .model = at->model};
    if (at->size.has_outages && index == 0) {
        run_outages(run, job, state);
    } else {
        run_replication(run, job, state, index - at->size.has_outages);
    }
    pthread_cond_broadcast(&run->changed);
    if (++state->jobs_done == state->jobs_taken && state->all_taken && !run->failed)
        close_case(run, at, state);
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
    const double jobs = (double)sp_job_count(study);
    static const double stack_and_heap = 136e6; /* of address space, that glibc reserves a thread */
    double fitting = jobs;
    for (const sp_case *at = study->cases; at < study->cases + study->count; at++) {
        const double bytes = at->size.shared_bytes + at->size.bytes_a_thread;
        const double mapped = bytes + 2 * at->size.untouched_bytes + stack_and_heap;
        fitting = fmin(fitting, fmin(sp_memory_available() / bytes, sp_address_space() / mapped));
    }
    const double threads = wanted ? wanted : (double)sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)fmax(1, fmin(threads, fitting));
}

static void watch(runner *run, const sp_run_options *options)
{
    enum { NANOSECONDS = 1000000000, REFRESH = NANOSECONDS / 5 };
    double calls = 0;
    for (const sp_case *at = run->study->cases; at < run->study->cases + run->study->count; at++)
        calls += at->size.calls * at->size.duration / (at->size.duration + at->size.warmup);
    calls /= (double)run->store->stride;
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

bool sp_study_run_stored(sp_study *study, const sp_run_options *options, const sp_job_store *store,
                         sp_error *error)
{
    runner run = {.study = study,
                  .runs = SP_ALLOCATE(case_run, study->count),
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .changed = PTHREAD_COND_INITIALIZER,
                  .store = store,
                  .next_job = store->first,
                  .error = error};
    find_next_case(&run);
    const unsigned wanted = choose_threads(study, options->threads);
    pthread_t *const threads = SP_ALLOCATE(pthread_t, wanted);
    pthread_mutex_lock(&run.lock);
    while (run.working < wanted && pthread_create(&threads[run.working], NULL, work, &run) == 0)
        run.working++;
    const unsigned started = run.working;
    if (!started)
        run.failed =
            !sp_fail_system(error, "cannot start a thread; raise the limit on processes or memory");
    if (options->progress && !store->load) watch(&run, options);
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

const sp_job_store sp_no_store = {.stride = 1};

bool sp_study_run(sp_study *study, const sp_run_options *options, sp_error *error)
{
    return sp_study_run_stored(study, options, &sp_no_store, error);
}
