/* The tenants that one tenant takes down with it, wholly and in part, for each variant. */
#include "base/text.h"
#include "report/plot_data.h"

#include <math.h>

static void mark_share(sp_plot_data *plot, const sp_stored_rows *rows, const char *series,
                       const char *column)
{
    sp_mark mark = SP_MARK(series, 0, sp_stored_number(rows, column));
    mark.label = sp_format(plot->stored->arena, "%s", sp_show(mark.y, SP_UNIT_SHARE).text);
    sp_plot_mark(plot, rows->variant, mark);
}

void sp_plot_blast_radius(sp_plot_data *plot)
{
    sp_stored_rows rows =
        sp_stored_open(plot->stored, "summary.csv", SP_COLUMNS("metric", "value", "theory"));
    while (sp_stored_next(&rows)) {
        if (sp_stored_is(&rows, "metric", "blast_radius")) {
            mark_share(plot, &rows, "whole", "value");
            mark_share(plot, &rows, "theory", "theory");
        } else if (sp_stored_is(&rows, "metric", "blast_radius_partial")) {
            mark_share(plot, &rows, "partial", "value");
        }
    }
    sp_plot_note(plot, "Counted from the placement and averaged over tenants, whatever their "
                       "traffic. It does not depend on events.");
}
