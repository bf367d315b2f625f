/* What the parts of a plan share. A `load` is always a multiple of today's peak rate. */
#ifndef SP_PLANNING_PLANNER_H
#define SP_PLANNING_PLANNER_H

#include "base/text.h"
#include "planning/plan.h"

#include <math.h>

/* Generated keys are judged on the placement that is worse than this share of all draws. */
#define SP_UNLUCKY 0.95

typedef struct sp_planner {
    sp_plan *plan;
    const sp_plan_options *options;
    const sp_node *tree;
    const char *folder;
    const sp_loaded *loaded; /* the files of latencies, read once for every trial */
    sp_traffic_cache *traffic;
    const sp_scenario_spec *written;
    const sp_slo *slos;
    double load_growth, tenant_growth; /* exponents, by the month */
    double max_utilization, max_disk;
    sp_error *error;
    bool failed; /* once set, every later step gives up at once */
} sp_planner;

/* Shorthand for a function that has `planner`. */
#define SAY(...) sp_format(&planner->plan->arena, __VA_ARGS__)
#define SHARE(value) sp_show(value, SP_UNIT_SHARE).text

static inline double sp_load_in(const sp_planner *planner, double month)
{
    return exp(fmin((planner->load_growth + planner->tenant_growth) * month, 200));
}

/* Rounding must not cost a shard. */
static inline bool sp_exceeds(double value, double limit)
{
    return value > limit * (1 + 1e-9);
}

/* In derive.c: */
bool sp_check_plannable(sp_planner *planner);
bool sp_is_set_aside(const sp_planner *planner, const sp_event_spec *event);
/* The scenario on so many shards, with that month's tenants, at that load. NULL on an error. */
sp_scenario_spec *sp_derive(const sp_planner *planner, sp_arena *arena, uint32_t shards,
                            double month, double load, sp_error *error);

/* In unlucky.c. NULL where the keys are real, or nothing about their placement is a draw. */
const sp_redrawn *sp_unlucky_placement(sp_arena *arena, const sp_model *model);

/* In offered.c: what the machines are offered, by arithmetic, for a load of 1. */
typedef struct sp_offered {
    double healthy, busiest; /* utilization without the loss, and with it */
    double least;            /* `busiest` is surely no lower */
    double total;            /* over all shards, that lower bound */
    bool exact;
    sp_target_spec loss; /* the worst */
    bool strands;        /* the loss leaves a shard without a quorum */
    /* Parts of the busiest machine's utilization that no further shard takes away: */
    double one_key, scatter, newest, lock;
    bool fans_out;
    bool only_widens; /* further shards leave every call as long, and spare none */
} sp_offered;

sp_offered sp_work_out_offer(const sp_model *model, sp_survive survive, double load);

/* In storage.c. Bytes in one copy: of today's rows, and of those inserted since. */
typedef struct sp_stock {
    double old, added;
} sp_stock;

/* Of the fullest machine. `disk` and `memory` are shares of what it has. */
typedef struct sp_fullness {
    double bytes, disk, memory;
} sp_fullness;

double sp_inserted_bytes_a_second(const sp_model *model);
sp_stock sp_stock_in(const sp_planner *planner, double month);
sp_fullness sp_fullness_in(const sp_planner *planner, const sp_model *model, double month);
/* The same at its worst between today and the horizon. */
sp_fullness sp_peak_fullness(const sp_planner *planner, const sp_model *model);
/* The same for a machine that held just the one key, or the run of new keys, that is largest. */
sp_fullness sp_least_fullness(const sp_planner *planner, const sp_model *model, double month);
sp_limit sp_storage_limit(const sp_planner *planner, sp_fullness fullness);
double sp_monthly_cost(const sp_model *model);

/* In candidate.c. A shard count with one month's tenants. */
typedef struct sp_candidate {
    sp_arena arena;
    uint32_t shards;
    double month;
    sp_model *model; /* as the seed places it; NULL if it cannot be laid out, and then: */
    sp_error refusal;
    const sp_redrawn *unlucky;
    sp_offered offered;
} sp_candidate;

bool sp_candidate_open(sp_planner *planner, uint32_t shards, double month, sp_candidate *candidate);
void sp_candidate_close(sp_planner *planner, sp_candidate *candidate);

typedef struct sp_trial {
    double load, calls;
    bool outages;  /* simulates them too, and judges the lines about them */
    bool idle;     /* has no events, and judges only latency */
    bool confirms; /* on fresh seeds, at no less than the written length; the plan keeps it */
    bool sketches; /* for a curve, so it may be short */
    bool doubts;   /* a later round may follow, so it takes twice the margin to decide */
} sp_trial;

typedef struct sp_ruling {
    sp_judgement judgement;
    bool leans_to_pass; /* by the values alone */
    bool by_outages;    /* a line about them decided, so neither load nor length will change it */
    bool at_longest;    /* more calls would not be simulated */
    sp_limit limit;     /* unless it passes */
    const char *why;
    double p99, low, high, utilization;
    double calls;
} sp_ruling;

/* In trial.c: one round, before any loss and after it. */
sp_ruling sp_simulate_trial(sp_planner *planner, const sp_candidate *candidate, sp_trial trial);
/* Rounds that grow by `step` until one decides, or the next would pass `most_calls`. */
sp_ruling sp_decide(sp_planner *planner, const sp_candidate *candidate, sp_trial trial, double step,
                    double most_calls);

enum { SP_PILOT_CALLS = 250000 };

/* In sizes.c. Both leave the size that the plan is about open in `chosen`, and its run in the plan.
 */
sp_ruling sp_find_size(sp_planner *planner, sp_candidate *chosen);
sp_ruling sp_judge_written_size(sp_planner *planner, sp_candidate *chosen);
void sp_add_neighbours(sp_planner *planner);
sp_plan_point sp_point_of(const sp_planner *planner, const sp_candidate *candidate, double load,
                          const sp_ruling *ruling);

/* In runway.c: */
void sp_find_runway(sp_planner *planner, const sp_candidate *chosen, const sp_ruling *ruling);
void sp_draw_curves(sp_planner *planner, const sp_candidate *chosen);

/* In dead_ends.c. Each gives the reason why no count from this one up can pass, or NULL. */
const char *sp_dead_end_by_arithmetic(sp_planner *planner, const sp_candidate *candidate);
const char *sp_dead_end_by_trial(sp_planner *planner, const sp_candidate *candidate,
                                 const sp_ruling *ruling);

/* In notes.c: */
void sp_note_plan(sp_planner *planner, const char *topic, const char *text);
const char *sp_say_shards(const sp_planner *planner, uint32_t shards);
void sp_tell_plan(sp_planner *planner, const sp_candidate *chosen, const sp_ruling *ruling);

#endif
