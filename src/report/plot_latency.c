/* Latency by percentile, for the whole mix. */
#include "base/text.h"
#include "report/plot_data.h"

#include <math.h>

/* The axes show the tail: from the median up to, but not at, 100%, and times above 0. */
static bool is_on_axis(double percentile)
{
    return percentile >= 50 && percentile < 100;
}

static bool is_shown_percentile(const char *metric)
{
    return is_on_axis(sp_percentile_named(metric));
}

static void mark_curves(sp_plot_data *plot)
{
    sp_stored_rows rows = sp_stored_open(plot->stored, "latency.csv",
                                         SP_COLUMNS("query", "percentile", "latency_ms"));
    while (sp_stored_next(&rows)) {
        const sp_mark mark = SP_MARK("curve", sp_stored_number(&rows, "percentile"),
                                     sp_stored_number(&rows, "latency_ms"));
        if (sp_stored_is(&rows, "query", "all") && is_on_axis(mark.x) && mark.y > 0)
            sp_plot_mark(plot, rows.variant, mark);
    }
}

/* A variant that turns requests away can look the quickest. Its percentiles are read first. */
static void remark_on_errors(sp_plot_data *plot, size_t variant, double error_rate)
{
    if (!(error_rate > 0)) return;
    const char **const remark = &plot->variants[variant].remark;
    *remark = sp_format(plot->stored->arena, "%s%s%s errors", *remark ? *remark : "",
                        *remark ? ", " : "", sp_show(error_rate, SP_UNIT_SHARE).text);
    sp_plot_note(plot, "Failed and refused requests are left out; one that timed out counts at the "
                       "time it gave up.");
}

static void mark_intervals(sp_plot_data *plot)
{
    sp_stored_rows rows = sp_stored_open(plot->stored, "summary.csv", SP_SUMMARY_COLUMNS);
    while (sp_stored_next(&rows)) {
        const double percentile = sp_percentile_named(sp_stored_text(&rows, "metric"));
        const sp_mark mark = sp_summary_mark(&rows, "point", percentile);
        if (sp_stored_is(&rows, "query", "all") && sp_stored_is(&rows, "metric", "error_rate"))
            remark_on_errors(plot, rows.variant, mark.y);
        if (!sp_stored_is(&rows, "query", "all") || !is_on_axis(percentile) || !(mark.y > 0))
            continue;
        sp_plot_mark(plot, rows.variant, mark);
        if (sp_stored_is(&rows, "note", "overloaded")) {
            plot->variants[rows.variant].remark = "overloaded";
            sp_plot_note(plot, "An overloaded variant has no steady latency: its curve depends on "
                               "how long the overload lasts.");
        } else if (sp_stored_is(&rows, "note", "few_samples")) {
            sp_plot_mark(plot, rows.variant, SP_MARK("unsure", mark.x, mark.y));
            sp_plot_note(plot, "A ? marks a percentile with too few samples above it to trust.");
        }
    }
}

void sp_plot_latency(sp_plot_data *plot)
{
    mark_curves(plot);
    mark_intervals(plot);
    sp_plot_slo_lines(plot, SP_UNIT_TIME, is_shown_percentile);
}
