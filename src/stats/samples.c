#include "stats/samples.h"

#include <math.h>

/* From a picosecond to past a year, in milliseconds. */
enum { PER_OCTAVE = 1024, FIRST_OCTAVE = -30, OCTAVES = 66, BINS = OCTAVES * PER_OCTAVE };

static size_t bin_of(double time)
{
    int octave = 0;
    const double within = 2 * frexp(time, &octave) - 1;
    if (time == 0 || octave < FIRST_OCTAVE) return 0;
    return (size_t)(octave - FIRST_OCTAVE) * PER_OCTAVE + (size_t)(within * PER_OCTAVE);
}

void sp_tally_time(sp_sample_tally *tally, double time, double count)
{
    if (!tally->bins) tally->bins = SP_ALLOCATE(sp_sample_bin, BINS);
    sp_sample_bin *const bin = &tally->bins[bin_of(time)];
    bin->count += count;
    bin->sum += count * time;
    tally->count += count;
    tally->sum += count * time;
}

sp_samples sp_samples_of(sp_arena *arena, const sp_sample_tally *tally)
{
    uint32_t used = 0;
    for (size_t i = 0; i < BINS; i++) used += tally->bins[i].count > 0;
    sp_distribution *const parts = SP_NEW(arena, sp_distribution, used);
    double *const counts = SP_NEW(arena, double, used);
    sp_samples samples = {
        {.parts = parts, .mean = tally->sum / tally->count}, counts, tally->count};
    for (size_t i = 0, at = 0; i < BINS; i++) {
        const sp_sample_bin bin = tally->bins[i];
        if (bin.count <= 0) continue;
        parts[at].mean = bin.sum / bin.count;
        samples.distribution.mean_square += bin.sum * parts[at].mean / tally->count;
        counts[at++] = bin.count;
    }
    samples.distribution.part_picker = sp_alias_build(arena, counts, used);
    samples.distribution.p99 = sp_samples_quantile(&samples, 0.99);
    return samples;
}

double sp_samples_quantile(const sp_samples *samples, double fraction)
{
    /* Rounding must not push a whole rank up to the next. */
    const double rank = fraction * samples->count * (1 - 1e-12);
    uint32_t at = 0;
    double reached = samples->counts[0];
    while (reached < rank && at + 1 < samples->distribution.part_picker.count)
        reached += samples->counts[++at];
    return samples->distribution.parts[at].mean;
}
