#include "model/timetable.h"

#include <math.h>
#include <stdlib.h>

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

/* A trouble starts or ends. */
typedef struct edge {
    double time;
    const sp_trouble *trouble;
    int sign;
} edge;

static int by_time(const void *left, const void *right)
{
    const edge *const a = left;
    const edge *const b = right;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    return (a->trouble->slowness > b->trouble->slowness) -
           (a->trouble->slowness < b->trouble->slowness);
}

static const sp_period *sweep(sp_arena *arena, const edge *edges, size_t count)
{
    sp_period *const periods = SP_NEW(arena, sp_period, count + 2);
    sp_period *last = periods;
    *last = (sp_period){.from = -INFINITY, .slowness = 1};
    int slowing = 0;
    int stalling = 0;
    int downing = 0;
    for (const edge *at = edges; at < edges + count && at->time < INFINITY; at++) {
        const double slowness = at->sign > 0 ? last->slowness * at->trouble->slowness
                                             : last->slowness / at->trouble->slowness;
        slowing += at->sign * (at->trouble->slowness != 1);
        stalling += at->sign * at->trouble->stalled;
        downing += at->sign * at->trouble->down;
        last += at->time > last->from;
        *last = (sp_period){at->time, slowing ? slowness : 1, stalling > 0, downing > 0};
    }
    last[1] = (sp_period){.from = INFINITY, .slowness = 1};
    return periods;
}

const sp_period *sp_troubles_timetable(sp_troubles *troubles, uint32_t part)
{
    history *const set = troubles->of_part[part];
    if (!set || set->timetable) return set ? set->timetable : NULL;
    edge *const edges = SP_ALLOCATE(edge, 2 * set->count);
    size_t count = 0;
    for (const history *at = set; at->trouble; at = at->earlier) {
        edges[count++] = (edge){at->trouble->from, at->trouble, 1};
        edges[count++] = (edge){at->trouble->until, at->trouble, -1};
    }
    qsort(edges, count, sizeof *edges, by_time);
    set->timetable = sweep(troubles->arena, edges, count);
    free(edges);
    return set->timetable;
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
