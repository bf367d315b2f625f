#include "stats/histogram.h"

#include <math.h>

static uint64_t count_in(const sp_histogram *histogram, uint32_t bin)
{
    return histogram->counts[(bin - histogram->first) * histogram->stride];
}

sp_histogram sp_histogram_view(const uint64_t *counts, size_t stride, uint32_t first, uint32_t end,
                               int shift)
{
    while (first < end && !counts[first * stride]) first++;
    while (first < end && !counts[(end - 1) * stride]) end--;
    if (first >= end) return (sp_histogram){.shift = shift};
    uint64_t total = 0;
    for (uint32_t bin = first; bin < end; bin++) total += counts[bin * stride];
    return (sp_histogram){counts + first * stride, stride, first, end, shift, (double)total};
}

sp_histogram sp_histogram_sum(sp_arena *arena, const sp_histogram *parts, size_t count)
{
    sp_histogram sum = {.stride = 1, .first = SP_FINE_BINS};
    for (size_t i = 0; i < count; i++) {
        if (parts[i].total == 0) continue;
        if (parts[i].first < sum.first) sum.first = parts[i].first;
        if (parts[i].end > sum.end) sum.end = parts[i].end;
        sum.total += parts[i].total;
    }
    if (sum.total == 0) return (sp_histogram){0};
    uint64_t *const counts = SP_NEW(arena, uint64_t, sum.end - sum.first);
    for (size_t i = 0; i < count; i++)
        for (uint32_t bin = parts[i].first; bin < parts[i].end; bin++)
            counts[bin - sum.first] += count_in(&parts[i], bin);
    sum.counts = counts;
    return sum;
}

double sp_histogram_position(const sp_histogram *histogram, double samples_below)
{
    double seen = 0;
    for (uint32_t bin = histogram->first; bin < histogram->end; bin++) {
        const double count = (double)count_in(histogram, bin);
        if (count > 0 && seen + count >= samples_below)
            return bin + fmax(samples_below - seen, 0) / count;
        seen += count;
    }
    return histogram->end;
}

double sp_histogram_below(const sp_histogram *histogram, double position)
{
    if (position >= histogram->end) return histogram->total;
    if (position <= histogram->first) return 0;
    const uint32_t last = (uint32_t)position;
    uint64_t seen = 0;
    for (uint32_t bin = histogram->first; bin < last; bin++) seen += count_in(histogram, bin);
    return (double)seen + (double)count_in(histogram, last) * (position - last);
}

double sp_histogram_time(const sp_histogram *histogram, double position)
{
    if (position <= 1) return 0;
    const double octaves = ldexp(position, histogram->shift - SP_FINE_BITS);
    return ldexp(1 + octaves - floor(octaves), (int)octaves + SP_LOWEST_OCTAVE);
}

double sp_histogram_quantile(const sp_histogram *histogram, double fraction)
{
    if (histogram->total == 0) return NAN;
    return sp_histogram_time(histogram,
                             sp_histogram_position(histogram, fraction * histogram->total));
}
