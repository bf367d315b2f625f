/* How much more the chosen size can take: the highest rate, and the months until each limit. */
#include "planning/planner.h"

enum { MOST_RATE_CALLS = 8000000, MOST_MONTHS = 1200, MOST_MONTH_ROWS = 120 };

/* The bracket's lower end is reported, so it is at most this far below the true rate. */
static const double precision = 0.005;

typedef struct prober {
    sp_planner *planner;
    const sp_candidate *chosen;
    bool adds_tenants; /* as growth does on the way to each load */
    double calls;      /* where the last probe was decided; the next is closer still */
    sp_limit limit;    /* of the last that failed, which is the lowest */
} prober;

static double months_until(const sp_planner *planner, double load)
{
    const double growth = planner->load_growth + planner->tenant_growth;
    if (sp_exceeds(1, load)) return 0;
    return growth > 0 ? fmax(log(load), 0) / growth : INFINITY;
}

static bool candidate_carries(prober *probe, const sp_candidate *candidate, double load)
{
    sp_planner *const planner = probe->planner;
    if (sp_exceeds(candidate->offered.least * load, planner->max_utilization)) {
        probe->limit = SP_LIMIT_UTILIZATION;
        return false;
    }
    const sp_ruling ruling = sp_decide(
        planner, candidate, (sp_trial){.load = load, .calls = probe->calls}, 4, MOST_RATE_CALLS);
    probe->calls = fmax(probe->calls, fmin(ruling.calls / 4, MOST_RATE_CALLS));
    if (ruling.judgement == SP_UNSURE) probe->calls = MOST_RATE_CALLS;
    if (!ruling.leans_to_pass) probe->limit = ruling.limit;
    return ruling.leans_to_pass;
}

static bool carries(prober *probe, double load)
{
    if (!probe->adds_tenants) return candidate_carries(probe, probe->chosen, load);
    sp_candidate then;
    const bool carried = sp_candidate_open(probe->planner, probe->chosen->shards,
                                           months_until(probe->planner, load), &then) &&
                         candidate_carries(probe, &then, load);
    sp_candidate_close(probe->planner, &then);
    return carried;
}

/* On one placement every limit only comes closer with load, so here bisection is sound. All probes
 * meet the same random numbers. `passing` is a load known to pass, or 0. */
static double highest_load(prober *probe, double passing)
{
    const sp_offered *const offered = &probe->chosen->offered;
    const double start = probe->planner->max_utilization / offered->busiest;
    double low = fmax(start, passing);
    double high = low;
    probe->limit = SP_LIMIT_UTILIZATION;
    if (low == passing || carries(probe, low)) {
        if (offered->exact && !probe->adds_tenants) return low;
        double stride = 1.02;
        for (high = low * stride; high < 1e3 * start && carries(probe, high); high *= stride) {
            low = high;
            stride = fmin(stride * stride, 4);
        }
    } else {
        for (low = fmax(high / 2, passing); low > passing && !carries(probe, low);
             low = fmax(low / 2, passing)) {
            high = low;
            if (low < 1e-3 * start) return 0;
        }
    }
    while (high > low * (1 + precision)) {
        const double middle = sqrt(low * high);
        *(carries(probe, middle) ? &low : &high) = middle;
    }
    return low;
}

static bool is_full(const sp_planner *planner, const sp_model *model, sp_limit limit, double month)
{
    const sp_fullness full = sp_fullness_in(planner, model, month);
    return limit == SP_LIMIT_DISK ? sp_exceeds(full.disk, planner->max_disk)
                                  : sp_exceeds(full.memory, 1);
}

/* The data may shrink before it grows, but it crosses a limit upward only once. */
static double months_until_full(const sp_planner *planner, const sp_model *model, sp_limit limit)
{
    if (is_full(planner, model, limit, 0)) return 0;
    double low = 0;
    double high = 1;
    while (!is_full(planner, model, limit, high)) {
        if (high >= MOST_MONTHS) return INFINITY;
        low = high;
        high = fmin(4 * high, MOST_MONTHS);
    }
    while (high - low > 1e-4 * high) {
        const double middle = (low + high) / 2;
        *(is_full(planner, model, limit, middle) ? &high : &low) = middle;
    }
    return low;
}

static void find_load_runway(sp_planner *planner, const sp_candidate *chosen,
                             const sp_ruling *ruling)
{
    sp_plan *const plan = planner->plan;
    const double passing = ruling->judgement == SP_PASS ? sp_load_in(planner, plan->horizon) : 0;
    const bool fails_at_any_load =
        ruling->judgement != SP_PASS && (ruling->by_outages || ruling->limit == SP_LIMIT_LOSS);
    prober probe = {planner, chosen, .calls = 2.0 * SP_PILOT_CALLS, .limit = ruling->limit};
    double load = fails_at_any_load ? 0 : highest_load(&probe, passing);
    plan->max_rate = plan->rate_today * load;
    if (planner->tenant_growth > 0 && load > 0) {
        probe = (prober){planner, chosen, true, .calls = 2.0 * SP_PILOT_CALLS};
        load = highest_load(&probe, passing);
    }
    plan->load_runway = months_until(planner, load);
    plan->binds = probe.limit;
}

void sp_find_runway(sp_planner *planner, const sp_candidate *chosen, const sp_ruling *ruling)
{
    sp_plan *const plan = planner->plan;
    find_load_runway(planner, chosen, ruling);
    plan->runway = plan->load_runway;
    if (!isnan(plan->disk))
        plan->disk_runway = months_until_full(planner, chosen->model, SP_LIMIT_DISK);
    if (!isnan(plan->memory))
        plan->memory_runway = months_until_full(planner, chosen->model, SP_LIMIT_MEMORY);
    if (plan->disk_runway < plan->runway) {
        plan->runway = plan->disk_runway;
        plan->binds = SP_LIMIT_DISK;
    }
    if (plan->memory_runway < plan->runway) {
        plan->runway = plan->memory_runway;
        plan->binds = SP_LIMIT_MEMORY;
    }
    const bool sized_by_data = ruling->limit == SP_LIMIT_DISK || ruling->limit == SP_LIMIT_MEMORY;
    if (isinf(plan->runway) && sized_by_data) plan->binds = ruling->limit;
}

static void draw_loads(sp_planner *planner, const sp_candidate *chosen)
{
    static const double utilizations[] = {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95};
    sp_plan *const plan = planner->plan;
    plan->loads = SP_NEW(&plan->arena, sp_plan_point, SP_COUNT(utilizations));
    for (size_t i = 0; i < SP_COUNT(utilizations); i++) {
        const double load = utilizations[i] / chosen->offered.busiest;
        const sp_trial trial = {.load = load, .calls = SP_PILOT_CALLS / (1.2 - utilizations[i])};
        const sp_ruling ruling = sp_simulate_trial(planner, chosen, trial);
        if (planner->failed || isnan(ruling.p99)) return;
        plan->loads[plan->load_count++] = sp_point_of(planner, chosen, load, &ruling);
    }
}

static void draw_months(sp_planner *planner, const sp_candidate *chosen)
{
    sp_plan *const plan = planner->plan;
    const double beyond = isinf(plan->runway) ? 0 : fmin(1.25 * plan->runway, MOST_MONTH_ROWS);
    const double last = ceil(fmax(fmax(plan->horizon, beyond), 12));
    const double step = ceil(last / MOST_MONTH_ROWS);
    plan->month_count = (size_t)ceil(last / step) + 1;
    plan->months = SP_NEW(&plan->arena, sp_plan_month, plan->month_count);
    for (size_t i = 0; i < plan->month_count; i++) {
        const double month = step * (double)i;
        plan->months[i] = (sp_plan_month){month, sp_fullness_in(planner, chosen->model, month).disk,
                                          plan->utilization * sp_load_in(planner, month) /
                                              sp_load_in(planner, plan->horizon)};
    }
}

void sp_draw_curves(sp_planner *planner, const sp_candidate *chosen)
{
    draw_loads(planner, chosen);
    draw_months(planner, chosen);
}
