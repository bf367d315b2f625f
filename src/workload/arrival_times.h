/* When generated requests arrive.
 *
 * Bursts are a Poisson process whose rate follows a two-state Markov chain, and plain Poisson
 * arrivals are the case in which the state never changes. The chain is drawn outward from time 0 in
 * both directions, which its reversibility allows, so no warm-up changes what follows it. */
#ifndef SP_WORKLOAD_ARRIVAL_TIMES_H
#define SP_WORKLOAD_ARRIVAL_TIMES_H

#include "stats/distribution.h"
#include "workload/traffic.h"

/* Arrays go by state: 0 is calm, 1 a burst. */
typedef struct sp_arrival_process {
    sp_arrival_kind kind;
    double burst_share;
    double mean_gap[2], mean_length[2]; /* either may be infinite */
    const sp_segment *exponential;
    const sp_daily_curve *daily;
} sp_arrival_process;

bool sp_arrival_process_build(sp_arena *arena, const sp_arrivals_spec *spec, double rate,
                              const sp_daily_curve *daily, sp_arrival_process *process,
                              sp_error *error);

/* A phase is a stay in one state. Phase 0 starts at time 0, and phase -1 ends there. */
typedef struct sp_arrival_clock {
    const sp_arrival_process *process;
    uint64_t gaps, lengths; /* streams */
    bool bursts_at_zero;
    int64_t phase;
    int64_t number;   /* of the next request: from 0 at time 0, and far below 0 before it */
    double now;       /* in peak time, as gaps are */
    double phase_end; /* in real time, so a burst lasts as long by night as by day */
} sp_arrival_clock;

sp_arrival_clock sp_arrival_clock_start(const sp_arrival_process *process, uint64_t stream,
                                        double warmup);
/* Sets the block's count, to at least 1, and its times. Its requests are numbered in a row from
 * the result. */
uint64_t sp_arrival_clock_fill(sp_arrival_clock *clock, sp_arrivals *block);

#endif
