/* Simulating one shard count at one load, for as long as it takes to tell. */
#include "model/timing.h"
#include "planning/planner.h"
#include "study/totals.h"

enum {
    PILOT_REPLICATIONS = 8,
    FEWEST_REPLICATIONS = 5,
    MOST_REPLICATIONS = 256,
    FRESH_REPLICATIONS = 1 << 20, /* where a confirmation's numbers start */
    SETTLING_TIMES = 4,           /* that a pilot measures for, at least */
};

static bool is_of_outages(const sp_slo *line)
{
    return line->metric.measure == sp_measure_availability ||
           line->metric.measure == sp_measure_downtime;
}

static bool is_judged(const sp_slo *line, sp_trial trial)
{
    if (!trial.idle) return trial.outages || !is_of_outages(line);
    return line->metric.flags & SP_LATENCY && !line->metric.lacks && !line->during &&
           line->comparison[0] == '<';
}

static void choose_lines(const sp_planner *planner, sp_arena *arena, sp_trial trial,
                         sp_scenario_spec *spec)
{
    sp_value *const lines = SP_NEW(arena, sp_value, spec->slo.count);
    size_t count = 0;
    bool needs_outages = trial.confirms && trial.outages;
    for (size_t i = 0; i < spec->slo.count; i++) {
        if (!is_judged(&planner->slos[i], trial)) continue;
        lines[count++] = *SP_ITEM(spec->slo, sp_value, i);
        needs_outages |= is_of_outages(&planner->slos[i]);
    }
    spec->slo = (sp_list){spec->slo.self, count, lines};
    if (!needs_outages) spec->failures = (sp_failures_spec){0};
    if (trial.idle) spec->events.count = 0;
}

/* It happens long before the warm-up, so the failover is over. */
static void add_loss(sp_arena *arena, const sp_target_spec *loss, sp_scenario_spec *spec)
{
    sp_event_spec *const events = SP_NEW(arena, sp_event_spec, spec->events.count + 1);
    for (size_t i = 0; i < spec->events.count; i++)
        events[i] = *SP_ITEM(spec->events, sp_event_spec, i);
    events[spec->events.count++] = (sp_event_spec){
        .at = {.present = true, .number = -spec->cluster.failover.number - 1000 * SP_YEAR},
        .name = {.present = true, .text = ""},
        .fail = *loss};
    spec->events.items = events;
}

/* A queue settles in a time that goes as 1 / (1 - sqrt(utilization))^2. */
static double slower_to_settle(const sp_offered *offered, double load)
{
    if (offered->busiest * load >= 1) return 1;
    return pow((1 - sqrt(offered->healthy * load)) / (1 - sqrt(offered->busiest * load)), 2);
}

/* A steady run is made longer or shorter. One with events or a trace is repeated more often. */
static bool fit_length(sp_model *model, sp_scenario_spec *spec, sp_trial trial, bool steady,
                       double slower, sp_error *error)
{
    const double written = model->duration;
    const double calls_a_ms = sp_model_calls(model) / (model->warmup + written);
    double fewest = steady && !trial.sketches ? PILOT_REPLICATIONS : FEWEST_REPLICATIONS;
    if (trial.confirms) fewest = fmax(model->replications, FEWEST_REPLICATIONS);
    const double repeats = fmin(ceil(trial.calls / (calls_a_ms * written)), MOST_REPLICATIONS);
    model->replications = (uint32_t)(steady ? fewest : fmax(fewest, repeats));
    if (!spec->warmup.is_word) slower = 1;
    if (steady) {
        const double settling = (trial.sketches ? 1 : SETTLING_TIMES) * model->warmup * slower;
        const double shortest = trial.confirms ? written : fmin(settling, written);
        spec->duration.number =
            fmin(fmax(shortest, trial.calls / (calls_a_ms * fewest)), fmax(written, SP_YEAR));
        if (!sp_choose_timing(model, error)) return false;
    }
    if (slower > 1) model->warmup = fmin(model->warmup * slower, model->duration);
    return true;
}

static bool run_case(sp_planner *planner, sp_case *at)
{
    const sp_model *const model = at->model;
    at->size = (sp_size){.replications = model->replications,
                         .shared_bytes = sp_totals_bytes(model),
                         .bytes_a_thread = sp_replication_bytes(model),
                         .untouched_bytes = sp_untouched_bytes(model),
                         .has_outages = model->failures.simulated};
    sp_study study = {.cases = at, .count = 1, .traffic = planner->traffic};
    return sp_study_run(&study, &(sp_run_options){.threads = planner->options->run.threads},
                        planner->error);
}

/* Fills in the case, and adds to the ruling how long the run was. */
static bool simulate(sp_planner *planner, sp_arena *arena, const sp_candidate *candidate,
                     sp_trial trial, bool after_loss, sp_case *at, sp_ruling *ruling)
{
    sp_scenario_spec *const spec =
        sp_derive(planner, arena, candidate->shards, candidate->month, trial.load, planner->error);
    if (!spec) return false;
    choose_lines(planner, arena, trial, spec);
    const bool steady = !spec->events.count && !spec->workload.trace.self.present;
    if (after_loss) add_loss(arena, &candidate->offered.loss, spec);
    spec->redrawn = candidate->unlucky;
    *at = (sp_case){.spec = spec,
                    .slos = sp_parse_slos(arena, spec, planner->error),
                    .first_replication = trial.confirms ? FRESH_REPLICATIONS : 0};
    at->model = at->slos ? sp_model_take(planner->traffic, spec, planner->error) : NULL;
    spec->redrawn = NULL;
    sp_model *const model = at->model;
    if (!model) return false;
    if (!isnan(model->data.bytes)) model->data.bytes = planner->plan->bytes;
    bool done = fit_length(model, spec, trial, steady,
                           after_loss ? slower_to_settle(&candidate->offered, trial.load) : 1,
                           planner->error);
    ruling->calls = sp_model_calls(model) * model->replications * model->duration /
                    (model->duration + model->warmup);
    ruling->at_longest = ruling->calls < 0.99 * trial.calls;
    done = done && run_case(planner, at);
    sp_model_give(planner->traffic, at->model);
    return done;
}

static void add_finding(sp_ruling *ruling, sp_judgement judgement, bool holds, sp_limit limit,
                        const char *why)
{
    const bool graver = judgement > ruling->judgement ||
                        (judgement == ruling->judgement && !holds && ruling->leans_to_pass);
    ruling->leans_to_pass &= holds;
    if (!graver) return;
    ruling->judgement = judgement;
    ruling->limit = limit;
    ruling->why = why;
}

/* Looking after every round would give chance many tries, so an early round needs twice the margin.
 */
static bool is_clear_of(const sp_figure *figure, double limit)
{
    const double end = limit > figure->value ? figure->high : figure->low;
    return figure->exact || !(fabs(limit - figure->value) < 2 * fabs(end - figure->value));
}

/* Only a short steady pilot can be overloaded by chance. */
static bool is_scripted(const sp_planner *planner)
{
    return planner->written->events.count || planner->written->workload.trace.self.present;
}

static void judge_line(sp_planner *planner, const sp_slo_result *slo, sp_trial trial,
                       const char *when, sp_ruling *ruling)
{
    const sp_slo *const line = slo->line;
    const sp_figure *const figure = &slo->figure;
    const bool is_final = is_of_outages(line) || !trial.doubts;
    const bool overloaded = figure->note == SP_NOTE_OVERLOADED;
    const bool clear = is_final || (!overloaded && is_clear_of(figure, line->limit));
    const bool on_right_side =
        line->comparison[0] == '<' ? figure->value < line->limit : figure->value > line->limit;
    const bool holds = slo->judgement == SP_PASS || (slo->judgement == SP_UNSURE && on_right_side);
    const bool hopeless = overloaded && (is_scripted(planner) || ruling->utilization > 1.05);
    const sp_judgement judgement = clear || hopeless ? slo->judgement : SP_UNSURE;
    if (judgement == SP_PASS) return;
    ruling->by_outages |= is_of_outages(line);
    const char *const seen =
        slo->judgement == SP_FAIL && slo->reason ? slo->reason
        : isfinite(figure->value)
            ? SAY("it is %s", sp_show_metric(&line->metric, figure->value).text)
            : "it cannot be measured";
    add_finding(ruling, judgement, holds, SP_LIMIT_SLO,
                SAY("the slo line %s%s (%s)", line->text, when, seen));
}

static void judge_utilization(sp_planner *planner, const sp_figure *figure, sp_trial trial,
                              const char *when, sp_ruling *ruling)
{
    const bool holds = !sp_exceeds(figure->value, planner->max_utilization);
    const bool is_precise = figure->high - figure->low < 0.005 * figure->value;
    const bool clear = !trial.doubts || is_precise || is_clear_of(figure, planner->max_utilization);
    if (holds && clear) return;
    add_finding(ruling, clear ? SP_FAIL : SP_UNSURE, holds, SP_LIMIT_UTILIZATION,
                SAY("plan.max_utilization of %s%s (the busiest machine is at %s)",
                    SHARE(planner->max_utilization), when, SHARE(figure->value)));
}

/* Headroom is kept at the peak, which in a long trace is its busiest hour. */
static sp_figure peak_utilization(const sp_result *result)
{
    sp_figure figure = *sp_figure_of(result, 0, "utilization");
    const double factor = fmax(1, result->busiest_hour / figure.value);
    figure.value *= factor;
    figure.low *= factor;
    figure.high *= factor;
    return figure;
}

/* A mean with room to spare can hide a surge that the machines cannot keep up with. */
static void judge_overload(sp_planner *planner, const sp_overload *overload, const char *when,
                           sp_ruling *ruling)
{
    if (!is_scripted(planner) || overload->load <= 1) return;
    add_finding(ruling, SP_FAIL, false, SP_LIMIT_OVERLOAD,
                SAY("an overload%s (the busiest machine is at %s for %s)", when,
                    SHARE(overload->load),
                    sp_show((overload->end - overload->start) * SP_SECOND, SP_UNIT_TIME).text));
}

static void judge(sp_planner *planner, const sp_candidate *candidate, sp_trial trial,
                  bool after_loss, const sp_result *result, sp_ruling *ruling)
{
    const char *const when = after_loss ? " after the loss" : "";
    const sp_figure *const p99 = sp_figure_of(result, 0, "p99");
    const sp_figure utilization = peak_utilization(result);
    ruling->utilization = fmax(ruling->utilization, utilization.value);
    if (p99->note == SP_NOTE_OVERLOADED) {
        ruling->p99 = ruling->low = ruling->high = NAN;
    } else if (!after_loss || p99->value > ruling->p99) {
        ruling->p99 = p99->value;
        ruling->low = p99->low;
        ruling->high = p99->high;
    }
    if (after_loss && candidate->offered.strands &&
        sp_figure_of(result, 0, "error_rate")->value > 0)
        add_finding(ruling, SP_FAIL, false, SP_LIMIT_LOSS,
                    "the loss itself, which leaves requests with no shard to answer them");
    if (!candidate->offered.exact && !trial.idle)
        judge_utilization(planner, &utilization, trial, when, ruling);
    for (size_t i = 0; i < result->slo_count; i++)
        judge_line(planner, &result->slos[i], trial, when, ruling);
    if (!trial.idle) judge_overload(planner, &result->overload, when, ruling);
}

static void run_and_judge(sp_planner *planner, const sp_candidate *candidate, sp_trial trial,
                          bool after_loss, sp_ruling *ruling)
{
    sp_plan *const plan = planner->plan;
    const bool kept = trial.confirms && !after_loss;
    sp_arena scratch = {0};
    sp_case at = {0};
    trial.outages &= !after_loss;
    planner->failed = planner->failed || !simulate(planner, kept ? &plan->arena : &scratch,
                                                   candidate, trial, after_loss, &at, ruling);
    if (planner->failed)
        add_finding(ruling, SP_FAIL, false, SP_LIMIT_LAYOUT, "");
    else
        judge(planner, candidate, trial, after_loss, &at.result, ruling);
    sp_arena_free(kept ? &plan->result.arena : &at.result.arena);
    if (kept) {
        plan->result = at.result;
        plan->spec = at.spec;
    }
    sp_arena_free(&scratch);
}

sp_ruling sp_simulate_trial(sp_planner *planner, const sp_candidate *candidate, sp_trial trial)
{
    sp_ruling ruling = {.leans_to_pass = true};
    run_and_judge(planner, candidate, trial, false, &ruling);
    if (planner->options->survive && !trial.idle)
        run_and_judge(planner, candidate, trial, true, &ruling);
    return ruling;
}

sp_ruling sp_decide(sp_planner *planner, const sp_candidate *candidate, sp_trial trial, double step,
                    double most_calls)
{
    for (;;) {
        const bool was_last = !(trial.calls * step <= 1.01 * most_calls);
        trial.doubts = !was_last && !trial.confirms;
        const sp_ruling ruling = sp_simulate_trial(planner, candidate, trial);
        if (ruling.judgement != SP_UNSURE || ruling.by_outages || was_last) return ruling;
        trial.outages &= trial.confirms;
        if (ruling.at_longest) most_calls = 0;
        trial.calls = fmin(fmax(trial.calls, ruling.calls) * step, fmax(most_calls, ruling.calls));
    }
}
