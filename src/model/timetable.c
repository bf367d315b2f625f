#include "model/timetable.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

/* A set of troubles: the last one, and the set before it. */
typedef struct history {
    const sp_trouble *trouble;
    const struct history *earlier;
    struct history *next; /* this set with the trouble that is striking now, once it is made */
    size_t count;
    const sp_period *timetable;
} history;

struct sp_troubles {
    sp_arena *arena;
    history none, **of_part;
    const sp_trouble *current;
};

sp_troubles *sp_troubles_new(sp_arena *arena, uint32_t parts)
{
    sp_troubles *const troubles = SP_NEW(arena, sp_troubles, 1);
    troubles->arena = arena;
    troubles->of_part = SP_NEW(arena, history *, parts);
    return troubles;
}

void sp_troubles_start(sp_troubles *troubles, sp_trouble trouble)
{
    sp_trouble *const kept = SP_NEW(troubles->arena, sp_trouble, 1);
    *kept = trouble;
    troubles->current = kept;
}

void sp_troubles_strike(sp_troubles *troubles, uint32_t part)
{
    history *const past = troubles->of_part[part] ? troubles->of_part[part] : &troubles->none;
    if (past->trouble == troubles->current) return;
    if (!past->next || past->next->trouble != troubles->current) {
        past->next = SP_NEW(troubles->arena, history, 1);
        *past->next =
            (history){.trouble = troubles->current, .earlier = past, .count = past->count + 1};
    }
    troubles->of_part[part] = past->next;
}

static sp_period period_from(const history *set, double time)
{
    sp_period period = {.from = time, .slowness = 1};
    for (; set->trouble; set = set->earlier) {
        if (time < set->trouble->from || time >= set->trouble->until) continue;
        period.slowness *= set->trouble->slowness;
        period.stalled |= set->trouble->stalled;
        period.down |= set->trouble->down;
    }
    return period;
}

const sp_period *sp_troubles_timetable(sp_troubles *troubles, uint32_t part)
{
    history *const set = troubles->of_part[part];
    if (!set || set->timetable) return set ? set->timetable : NULL;
    double *const edges = SP_NEW(troubles->arena, double, 2 * set->count + 2);
    size_t count = 0;
    edges[count++] = -INFINITY;
    edges[count++] = INFINITY;
    for (const history *at = set; at->trouble; at = at->earlier) {
        edges[count++] = at->trouble->from;
        edges[count++] = at->trouble->until;
    }
    gsl_sort(edges, 1, count);
    sp_period *const periods = SP_NEW(troubles->arena, sp_period, count);
    for (size_t i = 0, kept = 0; i < count; i++)
        if (!i || edges[i] > edges[i - 1]) periods[kept++] = period_from(set, edges[i]);
    set->timetable = periods;
    return periods;
}

sp_work_done sp_work_through(const sp_period *period, double start, double work)
{
    for (;; period++) {
        const double until = period[1].from;
        if (period->down) return (sp_work_done){period->from, true};
        if (until <= start) continue;
        if (!period->stalled) {
            const double end = start + work * period->slowness;
            if (end <= until) return (sp_work_done){end, false};
            work -= (until - start) / period->slowness;
        }
        start = until;
    }
}

double sp_next_working(const sp_period *period, double time)
{
    for (period = sp_period_at(period, time); period->stalled || period->down; period++)
        time = period[1].from;
    return time;
}
