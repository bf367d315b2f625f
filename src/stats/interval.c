#include "stats/interval.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

static double bottom_at(const double *bottoms, size_t index)
{
    return bottoms ? bottoms[index] : 1;
}

double sp_ratio_margin(const double *tops, const double *bottoms, size_t count)
{
    if (count < 2) return NAN;
    double top = 0;
    double bottom = 0;
    for (size_t i = 0; i < count; i++) {
        top += tops[i];
        bottom += bottom_at(bottoms, i);
    }
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += pow(tops[i] - top / bottom * bottom_at(bottoms, i), 2);
    const double n = (double)count;
    return gsl_cdf_tdist_Qinv(0.025, n - 1) * sqrt(squares * n / (n - 1)) / bottom;
}

double sp_mean_margin(const double *values, size_t count)
{
    return sp_ratio_margin(values, NULL, count);
}

sp_contender sp_contender_of(const double *values, size_t count)
{
    const double mean = gsl_stats_mean(values, 1, count);
    return (sp_contender){mean, gsl_stats_variance_m(values, 1, count, mean) / (double)count};
}

/* The highest of many equals is high by luck. Bonferroni's correction allows for all those whose
 * intervals reach the top one's, with their variances pooled. */
double sp_highest_margin(const sp_contender *contenders, size_t count, size_t top, double freedom)
{
    const double t = gsl_cdf_tdist_Qinv(0.025, freedom);
    const double low = contenders[top].mean - t * sqrt(contenders[top].variance);
    double rivals = 0;
    double variance = 0;
    for (const sp_contender *one = contenders; one < contenders + count; one++) {
        if (!(one->mean + t * sqrt(one->variance) >= low)) continue;
        rivals++;
        variance += one->variance;
    }
    if (rivals == 0) return NAN;
    return gsl_cdf_tdist_Qinv(0.025 / rivals, rivals * freedom) * sqrt(variance / rivals);
}

double sp_poisson_upper(double seen)
{
    return gsl_cdf_chisq_Qinv(0.025, 2 * seen + 2) / 2;
}
