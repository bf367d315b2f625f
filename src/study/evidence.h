/* Everything that a variant's figures are worked out from. */
#ifndef SP_STUDY_EVIDENCE_H
#define SP_STUDY_EVIDENCE_H

#include "sim/outages.h"
#include "study/result.h"
#include "study/samples.h"

typedef struct sp_evidence {
    const sp_model *model;
    const sp_totals *totals;
    const sp_outages *outages; /* or NULL */
    sp_arena *arena;           /* the result's */
    sp_arena scratch;
    sp_sample_set *sets; /* the whole mix, then each query, with timeouts as latencies */

    const double *utilization; /* by machine; NaN with unlimited workers */
    const double *shard_calls; /* over all replications */
    uint32_t busiest_machine, busiest_shard, hot_shard, overloaded_shards;
    bool has_queues;
    sp_overload overload;
    double busiest_hour;
    sp_blast_radius blast_radius;
    const double *hot_shares; /* under other draws of the placement, in rising order */
    size_t hot_share_draws;
} sp_evidence;

void sp_evidence_gather(sp_evidence *evidence, const sp_totals *totals, const sp_outages *outages,
                        sp_arena *arena);

/* The intervals that play one recorded hour; 0 without a trace that is longer than that. */
uint32_t sp_hour_of_trace(const sp_model *model);

/* In luck.c: */
void sp_draw_hot_shares(sp_evidence *evidence);
sp_figure sp_hot_share_quantile(const sp_evidence *evidence, double fraction);
/* One of those draws. `load` is of NULLs where only salts and copies are drawn. */
typedef struct sp_picked_draw {
    sp_key_load load;
    const sp_home *homes;
} sp_picked_draw;
/* The draw that is worse than this fraction of them, by the most calls times weight on any shard.
 * False where nothing is a draw. */
bool sp_pick_draw(sp_arena *arena, const sp_model *model, const double *weights, double fraction,
                  sp_picked_draw *picked);

/* Figures, with `theory` yet unknown: */
sp_figure sp_no_figure(void);
sp_figure sp_exact_figure(double value);
/* The mean of the groups' values, which the figure keeps. */
sp_figure sp_mean_figure(const double *groups, uint32_t count);
/* sum(tops) / sum(bottoms) over the groups. */
sp_figure sp_ratio_figure(sp_evidence *evidence, const double *tops, const double *bottoms,
                          uint32_t count);
/* Cuts the interval off at 0 and at `most`. */
sp_figure sp_clamped(sp_figure figure, double most);
sp_figure sp_without_interval(sp_figure figure);
/* A count that came out the same in every group is exact. */
sp_figure sp_counted(sp_figure figure);

#endif
