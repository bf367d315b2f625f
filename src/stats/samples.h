/* Measured times, gathered in bins 0.1% wide, so that memory does not grow with their number. Each
 * bin stands for its own mean: the whole mean is exact, and a percentile is off by under a bin. */
#ifndef SP_STATS_SAMPLES_H
#define SP_STATS_SAMPLES_H

#include "stats/distribution.h"

typedef struct sp_sample_bin {
    double count, sum;
} sp_sample_bin;

/* Starts as {0}. `bins` is for free(). */
typedef struct sp_sample_tally {
    sp_sample_bin *bins;
    double count, sum;
} sp_sample_tally;

/* The time is from 0 to a year. The count need not be whole. */
void sp_tally_time(sp_sample_tally *tally, double time, double count);

typedef struct sp_samples {
    sp_distribution distribution; /* a mix of constants, shortest first */
    const double *counts;         /* of each of its parts */
    double count;
} sp_samples;

/* The tally is not empty. */
sp_samples sp_samples_of(sp_arena *arena, const sp_sample_tally *tally);
/* The shortest time with at least this fraction of the samples at or below it. */
double sp_samples_quantile(const sp_samples *samples, double fraction);

#endif
