/* 95% confidence intervals over independent groups: replications, or batches in time. */
#ifndef SP_STATS_INTERVAL_H
#define SP_STATS_INTERVAL_H

#include <stddef.h>

/* Half the width of Student's interval for the mean. NaN with fewer than two values. */
double sp_mean_margin(const double *values, size_t count);
/* The same for sum(tops) / sum(bottoms), by the delta method; groups may differ in size. */
double sp_ratio_margin(const double *tops, const double *bottoms, size_t count);

/* A mean, and the square of its standard error. */
typedef struct sp_contender {
    double mean, variance;
} sp_contender;

sp_contender sp_contender_of(const double *values, size_t count);
/* How far the highest true mean may lie below that of `top`, which was picked for being the highest
 * seen. Each variance has `freedom` degrees of freedom. */
double sp_highest_margin(const sp_contender *contenders, size_t count, size_t top, double freedom);

/* The largest Poisson mean that would show no more than `seen` events one time in 40. */
double sp_poisson_upper(double seen);

#endif
