/* Counts what one replication does: the sink that a run uses. */
#ifndef SP_SIM_TALLY_H
#define SP_SIM_TALLY_H

#include "sim/engine.h"
#include "stats/histogram.h"

#include <stdatomic.h>

/* A histogram for every tenant would cost more than the simulation, so only the largest get one. */
enum { SP_WATCHED_TENANTS = 64, SP_TENANT_ROWS = SP_WATCHED_TENANTS + 1 };

/* One query in one batch. The arrays are fine histograms. */
typedef struct sp_cell_tally {
    uint64_t *answered, *calls;
    double latency; /* summed over those answered */
    uint64_t shards, failed;
} sp_cell_tally;

typedef struct sp_tenant_tally {
    double latency; /* summed */
    uint64_t answered;
} sp_tenant_tally;

/* Whatever adds up over replications without being needed apart. Coarse histograms of many rows
 * are laid out [bin][row], so that bins which nothing reaches take no memory. */
typedef struct sp_counts {
    sp_arena arena;
    uint64_t *shard_bins;    /* of calls, [bin][shard] */
    uint64_t *tenant_bins;   /* [bin][rank], with one more row for all the rest */
    uint64_t *interval_bins; /* by arrival, [interval][bin] */
    uint64_t *interval_failed;
    uint64_t *goodput; /* by the time of the answer, [interval][query] */
    double *work;      /* [interval][machine] */
    sp_tenant_tally *tenants;
    uint64_t *tenant_failed;
    bool saturated;
} sp_counts;

typedef struct sp_tally {
    const sp_model *model;
    sp_arena arena;
    sp_cell_tally *cells; /* [batch][query] */
    uint32_t *first_cell; /* of each interval's batch */
    sp_counts counts;
    atomic_uint_least64_t *progress; /* calls so far, shared with other threads */
} sp_tally;

sp_tally *sp_tally_new(const sp_model *model, atomic_uint_least64_t *progress);
sp_sink sp_tally_sink(sp_tally *tally);
void sp_tally_free(sp_tally *tally);
/* About how much memory a replication of this model takes. */
double sp_replication_bytes(const sp_model *model);

#endif
