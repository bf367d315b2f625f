#include "report/findings.h"

#include <ctype.h>
#include <math.h>

void sp_add_finding(sp_findings *findings, const sp_case *about, const char *topic,
                    const char *text)
{
    sp_table_text(&findings->table, about ? about->variant->name : NULL);
    sp_table_text(&findings->table, topic);
    sp_table_text(&findings->table, text);
}

sp_group sp_group_where(const sp_findings *findings,
                        bool (*test)(const sp_case *at, const void *context), const void *context)
{
    const sp_study *const study = findings->study;
    sp_group group = {SP_NEW(findings->arena, const sp_case *, study->count), 0};
    for (const sp_case *at = study->cases; at < study->cases + study->count; at++)
        if (test(at, context)) group.cases[group.count++] = at;
    return group;
}

const char *sp_group_names(const sp_findings *findings, sp_group group)
{
    enum { MOST_NAMED = 5 };
    const size_t named = group.count <= MOST_NAMED ? group.count : MOST_NAMED - 1;
    sp_builder names;
    FILE *const out = sp_builder_open(&names);
    for (size_t i = 0; i < named; i++)
        fprintf(out, "%s%s",
                !i                     ? ""
                : i + 1 == group.count ? " and "
                                       : ", ",
                group.cases[i]->variant->name);
    if (named < group.count) fprintf(out, " and %zu more", group.count - named);
    return sp_builder_close(&names, findings->arena);
}

const char *sp_within(const sp_findings *findings, const sp_case *at, const char *sentence)
{
    if (findings->study->count > 1)
        return sp_format(findings->arena, "In %s, %s", at->variant->name, sentence);
    return sp_format(findings->arena, "%c%s", toupper((unsigned char)*sentence), sentence + 1);
}

/* The moments of a short run all read in seconds, as its timeline does. */
static const char *say_moment(const sp_findings *findings, double seconds)
{
    if (seconds == 0) return "the start";
    return seconds < 999 ? SAY("%.3g s", seconds)
                         : SAY("%s", sp_show(seconds * SP_SECOND, SP_UNIT_TIME).text);
}

const char *sp_say_span(const sp_findings *findings, const sp_result *result, double start,
                        double end)
{
    const char *const from = say_moment(findings, start);
    if (end * SP_SECOND >= 0.99 * result->duration) return SAY("from %s on", from);
    return SAY("from %s to %s", from, say_moment(findings, end));
}

const sp_figure *sp_headline(const sp_case *at, const char *metric)
{
    return sp_figure_of(&at->result, 0, metric);
}

bool sp_is_overloaded(const sp_case *at)
{
    return sp_headline(at, "overloaded")->value > 0;
}

const char *sp_said(const sp_findings *findings, const sp_result *result, size_t query,
                    const char *metric)
{
    const sp_figure *const figure = sp_figure_of(result, query, metric);
    const char *const bound = figure->note != SP_NOTE_BOUND  ? ""
                              : figure->value == figure->low ? "at least "
                                                             : "at most ";
    return sp_format(findings->arena, "%s%s", bound,
                     sp_show_metric(sp_find_metric(metric), figure->value).text);
}

sp_call_spread sp_spread_of_calls(const sp_case *at)
{
    const sp_figure *const imbalance = sp_headline(at, "imbalance");
    if (imbalance->value < 1.05) return SP_CALLS_EVEN;
    const bool by_chance =
        isnan(imbalance->theory) ? imbalance->low <= 1 : imbalance->theory < 1.005;
    return by_chance ? SP_CALLS_UNEVEN_BY_CHANCE : SP_CALLS_SKEWED;
}

bool sp_tie_by_construction(const sp_case *a, const sp_case *b)
{
    if (!a->result.placed_by_luck || !b->result.placed_by_luck ||
        !sp_equal(a->spec->placement.key.text, b->spec->placement.key.text))
        return false;
    const sp_node *const trees[] = {a->variant->tree, b->variant->tree};
    for (size_t side = 0; side < 2; side++) {
        for (const sp_entry *entry = trees[side]->entries;
             entry < trees[side]->entries + trees[side]->count; entry++)
            if (!sp_equal(entry->key, "placement") &&
                !sp_node_equal(entry->node, sp_node_get(trees[!side], entry->key)))
                return false;
    }
    return true;
}

typedef struct contest {
    const char *metric;
    const sp_case *lowest;
} contest;

static bool is_ranked(const sp_case *at, const char *metric)
{
    const sp_figure *const figure = sp_headline(at, metric);
    /* Failing its slowest requests would give a variant a fine p99. */
    const bool flattered =
        sp_find_metric(metric)->flags & SP_LATENCY && sp_headline(at, "error_rate")->value > 0.01;
    return !isnan(figure->value) && figure->note != SP_NOTE_OVERLOADED && !flattered;
}

/* A gap too small to print is no win either. Under different seeds no runs are pairs, so the
 * intervals themselves must lie apart. */
static bool is_leader(const sp_case *at, const contest *race)
{
    const sp_metric *const metric = sp_find_metric(race->metric);
    const sp_figure *const best = sp_headline(race->lowest, race->metric);
    const sp_figure *const figure = sp_headline(at, race->metric);
    if (race->lowest->spec->seed.number != at->spec->seed.number && best->high >= figure->low)
        return true;
    return sp_tie_by_construction(race->lowest, at) || !sp_is_surely_below(best, figure) ||
           sp_equal(sp_show_metric(metric, best->value).text,
                    sp_show_metric(metric, figure->value).text);
}

static bool is_left_out(const sp_case *at, const void *context)
{
    const contest *const race = context;
    return !is_ranked(at, race->metric) &&
           sp_headline(at, race->metric)->value < sp_headline(race->lowest, race->metric)->value;
}

static void keep_lower(const sp_case **kept, const sp_case *at, const char *metric)
{
    if (!*kept || sp_headline(at, metric)->value < sp_headline(*kept, metric)->value) *kept = at;
}

/* A bound tells how little was seen, not how bad it is, so any measured figure comes first. */
static void keep_higher(const sp_case **kept, const sp_case *at, const char *metric)
{
    if (!*kept) *kept = at;
    const sp_figure *const old = sp_headline(*kept, metric);
    const sp_figure *const figure = sp_headline(at, metric);
    const bool was_bound = old->note == SP_NOTE_BOUND;
    if (was_bound == (figure->note == SP_NOTE_BOUND) ? figure->value > old->value : was_bound)
        *kept = at;
}

sp_ranking sp_rank(const sp_findings *findings, const char *metric)
{
    const sp_study *const study = findings->study;
    sp_ranking ranking = {0};
    for (const sp_case *at = study->cases; at < study->cases + study->count; at++) {
        if (!is_ranked(at, metric)) continue;
        keep_lower(&ranking.lowest, at, metric);
        keep_higher(&ranking.highest, at, metric);
        ranking.ranked++;
    }
    if (!ranking.lowest) return ranking;
    const contest race = {metric, ranking.lowest};
    ranking.left_out = sp_group_where(findings, is_left_out, &race);
    ranking.leaders = (sp_group){SP_NEW(findings->arena, const sp_case *, study->count), 1};
    ranking.leaders.cases[0] = ranking.last_leader = ranking.lowest;
    for (const sp_case *at = study->cases; at < study->cases + study->count; at++) {
        if (!is_ranked(at, metric) || at == ranking.lowest) continue;
        if (is_leader(at, &race)) {
            ranking.leaders.cases[ranking.leaders.count++] = at;
            keep_higher(&ranking.last_leader, at, metric);
        } else {
            keep_lower(&ranking.runner_up, at, metric);
            keep_higher(&ranking.last, at, metric);
        }
    }
    return ranking;
}
