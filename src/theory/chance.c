#include "theory/chance.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>

double sp_any_of(double count, double each)
{
    if (count == 0) return 0;
    return each >= 1 ? 1 : -expm1(count * log1p(-each));
}

double sp_fewer_than(uint32_t need, uint32_t count, double down)
{
    if (need > count) return 1;
    return need == 0 || down <= 0 ? 0 : gsl_cdf_binomial_Q(count - need, down, count);
}

/* The hypergeometric tail, summed from its own terms so that a tiny chance keeps its digits. */
double sp_overlap_above(uint32_t shards, uint32_t marked, uint32_t drawn, uint32_t spare)
{
    const uint32_t most = marked < drawn ? marked : drawn;
    if (spare >= most) return 0;
    if (marked + drawn > shards + spare) return 1;
    const double log_ways = gsl_sf_lnchoose(shards, drawn);
    const double mean = (double)marked * drawn / shards;
    double sum = 0;
    for (uint32_t k = spare + 1; k <= most; k++) {
        const double term = exp(gsl_sf_lnchoose(marked, k) +
                                gsl_sf_lnchoose(shards - marked, drawn - k) - log_ways);
        sum += term;
        if (k > mean && term <= sum * 1e-17) break;
    }
    return fmin(sum, 1);
}

double sp_least_moved(double before, double after)
{
    return fabs(after - before) / fmax(before, after);
}
