#include "sim/call.h"

#include <gsl/gsl_statistics_double.h>

double *sp_lock_of(sp_engine *engine, const sp_step *step, uint32_t rank, const sp_machine *machine,
                   double now)
{
    const uint64_t row = (uint64_t)(step->dataset->key + 1) << 32 | rank;
    return &sp_timed_entry(&engine->locks, row << 20 | (uint64_t)(machine - engine->machines), now)
                ->until;
}

/* With enough answers, it is answered at the last of the first `needed`. Without, it fails when one
 * more has failed than it can spare. */
sp_reply sp_reply_of_some(sp_engine *engine, const sp_reply *replies, uint32_t count,
                          uint32_t needed)
{
    uint32_t answered = 0;
    for (uint32_t i = 0; i < count; i++) answered += replies[i].outcome == SP_ANSWERED;
    const bool enough = answered >= needed;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if ((replies[i].outcome == SP_ANSWERED) == enough) engine->times[kept++] = replies[i].at;
    const uint32_t before = enough ? needed - 1 : count - needed;
    const double at = before ? gsl_stats_select(engine->times, 1, kept, before)
                             : gsl_stats_min(engine->times, 1, kept);
    for (uint32_t i = 0; i < count && !enough; i++)
        if (replies[i].outcome != SP_ANSWERED && replies[i].at == at) return replies[i];
    return (sp_reply){at, SP_ANSWERED};
}
