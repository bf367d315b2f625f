/* The share of the data that a reshard moves, beside its theory: the least possible. */
#include "base/text.h"
#include "report/plot_data.h"

#include <math.h>

void sp_plot_moved(sp_plot_data *plot)
{
    sp_stored_rows rows = sp_stored_open(plot->stored, "summary.csv",
                                         SP_COLUMNS("query", "metric", "value", "theory"));
    while (sp_stored_next(&rows)) {
        if (!sp_stored_is(&rows, "query", "all") || !sp_stored_is(&rows, "metric", "moved_share"))
            continue;
        sp_plot_mark(plot, rows.variant, SP_MARK("moved", 0, sp_stored_number(&rows, "value")));
        sp_plot_mark(plot, rows.variant, SP_MARK("theory", 0, sp_stored_number(&rows, "theory")));
    }
}
