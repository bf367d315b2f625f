/* A trace's column of times, read as seconds since its first row. */
#ifndef SP_WORKLOAD_STAMPS_H
#define SP_WORKLOAD_STAMPS_H

#include "workload/arrivals_spec.h"
#include "workload/spool.h"

/* Two parts, which one double could not hold: a date's seconds and their fraction, or a long
 * integer and what rounding took from it. */
typedef struct sp_stamp {
    double large, small;
} sp_stamp;

/* The earliest or the latest row so far. */
typedef struct sp_extreme_stamp {
    double second;
    sp_pos pos;
} sp_extreme_stamp;

/* Starts as {.spec = spec}. */
typedef struct sp_stamps {
    const sp_trace_spec *spec;
    bool started, dates;
    bool calendar;                     /* dates, or numbers that count from 1970 */
    bool whole_seconds, whole_minutes; /* every one so far */
    double tick; /* once finished, the seconds over which rows that share a stamp spread, or 0 */
    double multiple, divisor; /* from the column's unit to seconds; whole, so nothing is rounded */
    sp_stamp first;
    sp_extreme_stamp earliest, latest;
} sp_stamps;

bool sp_stamps_read(sp_stamps *stamps, sp_csv_in *in, size_t column, double *second,
                    sp_error *error);
/* Settles the tick. Fails if the finished spool has no length, or owes nearly all of it to a few
 * rows. */
bool sp_stamps_finish(sp_stamps *stamps, const sp_spool *spool, sp_error *error);

#endif
