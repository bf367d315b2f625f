/* The step of the clock that stamped a trace. Replayed as written, rows that share a stamp would
 * be a burst that never happened. */
#ifndef SP_WORKLOAD_TICKS_H
#define SP_WORKLOAD_TICKS_H

#include "workload/stamps.h"

/* Sets stamps->tick from the finished spool, or from trace.resolution. */
bool sp_settle_tick(sp_stamps *stamps, const sp_spool *spool, sp_error *error);

#endif
