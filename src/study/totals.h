/* A variant's replications, pooled in order so that every sum is the same on any thread. */
#ifndef SP_STUDY_TOTALS_H
#define SP_STUDY_TOTALS_H

#include "sim/tally.h"

/* Some requests: one query's or several, in one group or several. */
typedef struct sp_cell {
    sp_histogram answered, calls;
    double latency; /* summed over those answered */
    double shards, failed;
    double goodput; /* answers given in the group's time */
} sp_cell;

/* A group is a replication, or a batch in time of the only one. */
typedef struct sp_totals {
    const sp_model *model;
    sp_arena arena;
    uint32_t groups, replications_added;
    sp_cell *cells;      /* [group][query] */
    double *work;        /* [group][machine] */
    double *shard_calls; /* [replication][shard] */
    sp_counts counts;
    /* The fine bins that calls and requests reached: */
    uint32_t first_call_bin, end_call_bin, first_answer_bin, end_answer_bin;
} sp_totals;

sp_totals *sp_totals_new(const sp_model *model);
/* Adds the next replication, and frees its tally. */
void sp_totals_add(sp_totals *totals, sp_tally *tally);
void sp_totals_free(sp_totals *totals);
double sp_totals_bytes(const sp_model *model);

/* The sum of `count` cells that lie `stride` apart. */
sp_cell sp_cell_sum(sp_arena *arena, const sp_cell *cells, size_t count, size_t stride);
double sp_cell_requests(const sp_cell *cell);

#endif
