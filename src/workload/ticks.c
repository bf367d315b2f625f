#include "workload/ticks.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* In microseconds: a double holds seconds since 1970 to a quarter of one. */
static const int64_t millisecond = 1000;
static const int64_t second = 1000000;
static const int64_t minute = 60000000;

/* The gaps between different stamps. */
typedef struct gaps {
    uint64_t count;
    int64_t divisor; /* the greatest that they share */
    double least;    /* in seconds */
} gaps;

static void add_gap(gaps *all, double gap)
{
    all->count++;
    all->least = fmin(all->least, gap);
    for (int64_t other = llround(gap * (double)second); other;) {
        const int64_t rest = all->divisor % other;
        all->divisor = other;
        other = rest;
    }
}

/* Unless `whole`, stops once the clock is too fine to matter. */
static bool measure_gaps(const sp_spool *spool, bool whole, gaps *all, sp_error *error)
{
    enum { AT_ONCE = 2048 };
    void *const rows = sp_allocate(AT_ONCE, spool->row_size);
    double previous = 0;
    bool ok = true;
    for (uint64_t first = 0; ok && first < spool->rows; first += AT_ONCE) {
        const size_t taken = spool->rows - first < AT_ONCE ? spool->rows - first : AT_ONCE;
        ok = sp_spool_read(spool, first, taken, rows, error);
        for (size_t i = 0; ok && i < taken; i++) {
            const double time = sp_spool_row(spool, rows, i)->second;
            if (first + i && time != previous) add_gap(all, time - previous);
            previous = time;
        }
        if (!whole && all->count && all->divisor < millisecond) break;
    }
    free(rows);
    return ok;
}

/* The longest usual step that fits, or 0. A few stamps may fit a short step by chance, but hardly
 * whole minutes. Hours and days may start at any whole minute, as time zones do. */
static double usual_step(const sp_stamps *stamps, const gaps *all)
{
    enum { CONVINCING_GAPS = 7 };
    static const double steps[] = {604800, 86400, 43200, 21600, 14400, 10800, 7200, 3600,
                                   1800,   900,   600,   300,   120,   60,    30,   20,
                                   15,     10,    5,     2,     1,     0.1,   0.01, 0.001};
    const bool convincing = all->count >= CONVINCING_GAPS;
    if (!all->divisor || !(convincing || stamps->whole_minutes)) return 0;
    for (size_t i = 0; i < SP_COUNT(steps); i++)
        if (all->divisor % llround(steps[i] * (double)second) == 0)
            return fmin(steps[i], all->least);
    return 0;
}

static bool take_resolution(sp_stamps *stamps, const gaps *all, sp_error *error)
{
    const sp_value *const resolution = &stamps->spec->resolution;
    const double seconds = resolution->number / SP_SECOND;
    stamps->tick = fmin(seconds, all->least);
    return (seconds - all->least) * (double)second < 1 ||
           sp_fail(error, resolution->pos,
                   "trace.resolution is longer than the %s between two of the trace's times; "
                   "write that or less",
                   sp_show(all->least * SP_SECOND, SP_UNIT_TIME).text);
}

static bool ask_resolution(const sp_stamps *stamps, const char *finding, sp_error *error)
{
    return sp_fail(error, stamps->earliest.pos,
                   "%s; write how long one stamp lasts, such as resolution: 1h, or resolution: "
                   "0s if its rows did arrive at once",
                   finding);
}

bool sp_settle_tick(sp_stamps *stamps, const sp_spool *spool, sp_error *error)
{
    const bool given = stamps->spec->resolution.present;
    gaps all = {.least = INFINITY};
    if (!measure_gaps(spool, given, &all, error)) return false;
    if (given) return take_resolution(stamps, &all, error);
    stamps->tick = stamps->whole_seconds ? 1 : 0;
    if (!all.count && stamps->whole_minutes && stamps->calendar)
        return ask_resolution(stamps, "every row has this same minute, hour or day", error);
    /* A coarse clock shows in two rows or more to a stamp, on average. */
    if (!all.count || spool->rows < 2 * (all.count + 1)) return true;
    stamps->tick = fmax(stamps->tick, usual_step(stamps, &all));
    /* As in months, or in local days across a change of the clocks. */
    const bool uneven =
        stamps->whole_minutes && all.divisor >= minute && all.least > 20 * stamps->tick;
    return !uneven ||
           ask_resolution(stamps, "rows share times that are far and unevenly apart", error);
}
