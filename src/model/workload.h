/* The `workload` block. */
#ifndef SP_MODEL_WORKLOAD_H
#define SP_MODEL_WORKLOAD_H

#include "stats/distribution.h"
#include "workload/traffic.h"

enum { SP_MOST_QUERIES = 1000 };
enum { SP_KIND_READ, SP_KIND_WRITE, SP_KIND_INSERT };
enum { SP_WORK_FULL, SP_WORK_SPLIT };

/* A number of shards, the word `all`, or {keys: N}. */
typedef struct sp_fanout_spec {
    sp_value self, keys;
} sp_fanout_spec;

typedef struct sp_query_spec {
    sp_value self, share, kind, scan, work, read_from, key, pool;
    sp_list by;
    sp_distribution_spec service;
    sp_fanout_spec fanout;
} sp_query_spec;

typedef struct sp_workload_spec {
    sp_value self, rate;
    sp_arrivals_spec arrivals;
    sp_trace_spec trace;
    sp_list queries;
} sp_workload_spec;

extern const sp_block sp_workload_block;

/* Each query's share of the requests, scaled to add up to exactly 1; all 0 where none has one. */
double *sp_query_shares(sp_arena *arena, const sp_workload_spec *spec);

#endif
