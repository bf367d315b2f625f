/* 95% confidence intervals over independent groups: replications, or batches in time. */
#ifndef SP_STATS_INTERVAL_H
#define SP_STATS_INTERVAL_H

#include <stddef.h>

/* Half the width of Student's interval for the mean. NaN with fewer than two values. */
double sp_mean_margin(const double *values, size_t count);
/* The same for sum(tops) / sum(bottoms), by the delta method; groups may differ in size. */
double sp_ratio_margin(const double *tops, const double *bottoms, size_t count);
/* The largest Poisson mean that would show no more than `seen` events one time in 40. */
double sp_poisson_upper(double seen);

#endif
