/* A recorded trace, read once: its keys are numbered and its rows spooled in time order. */
#ifndef SP_WORKLOAD_TRACE_H
#define SP_WORKLOAD_TRACE_H

#include "workload/spool.h"
#include "workload/traffic.h"

typedef struct sp_trace {
    sp_spool spool;
    double start;       /* the earliest row's `second` */
    double per_second;  /* the simulated time that one recorded second takes */
    double length;      /* simulated; every row arrives before it */
    bool whole_seconds; /* so rows that share a stamp are spread over its second */

    const sp_population *tenants; /* NULL without that column */
    const uint32_t *ranks;        /* of a row's `tenant` */

    bool names_queries;
    const double *named_shares; /* of all the rows, by query */
    double unnamed_share;
} sp_trace;

/* The caller closes the spool, also after an error. */
bool sp_trace_load(sp_arena *arena, const sp_traffic_request *request, sp_trace *trace,
                   sp_error *error);

#endif
