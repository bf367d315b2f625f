/* A sink that keeps what it hears, so that two simulators can be compared. */
#ifndef TESTS_SUPPORT_ORACLE_LOG_H
#define TESTS_SUPPORT_ORACLE_LOG_H

#include "sim/engine.h"

typedef struct run_log {
    const sp_model *model;
    sp_call *calls;
    sp_answer *answers; /* of the requests that arrive or end in measured time */
    size_t call_count, call_capacity, answer_count, answer_capacity;
    double *work; /* [interval][machine] */
} run_log;

sp_sink run_log_open(run_log *log, const sp_model *model);
void run_log_free(run_log *log);
/* Answers go by their arrival. */
void run_log_sort(run_log *log);
/* Sorts both. Describes their first difference, or returns NULL if there is none. */
const char *run_log_difference(run_log *engine, run_log *oracle);

#endif
