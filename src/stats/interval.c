#include "stats/interval.h"

#include <gsl/gsl_cdf.h>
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

double sp_poisson_upper(double seen)
{
    return gsl_cdf_chisq_Qinv(0.025, 2 * seen + 2) / 2;
}
