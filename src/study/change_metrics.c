/* Metrics of a reshard and of a schema change. They are counted from the tables and the schedule.
 */
#include "study/metrics.h"
#include "theory/chance.h"

#include <math.h>

sp_figure sp_measure_moved_share(const sp_question *question)
{
    const sp_model *const model = question->evidence->model;
    const double before = model->main.placement.holder_count;
    const double after = model->migration->after.placement.holder_count;
    sp_figure figure = sp_exact_figure(model->migration->moved_share);
    const sp_reshard_spec *const spec = &sp_reshard_event(&model->spec->events)->reshard;
    if (!spec->placement.self.present && !spec->split.present)
        figure.theory = sp_least_moved(before, after);
    return figure;
}

sp_figure sp_measure_moved_buckets(const sp_question *question)
{
    return sp_exact_figure(question->evidence->model->migration->moved_buckets);
}

sp_figure sp_measure_reshard_time(const sp_question *question)
{
    const sp_migration *const migration = question->evidence->model->migration;
    return sp_exact_figure(migration->end - migration->start);
}

sp_figure sp_measure_extra_disk(const sp_question *question)
{
    return sp_exact_figure(round(question->evidence->model->migration->extra_bytes));
}

sp_figure sp_measure_write_pause(const sp_question *question)
{
    const sp_migration *const migration = question->evidence->model->migration;
    return sp_exact_figure(migration->end > migration->start && isfinite(migration->first_moved)
                               ? migration->cutover
                               : 0);
}

/* The longest of any schema change: its skew if the parameter is set, else its whole time. */
sp_figure sp_measure_schema_change(const sp_question *question)
{
    const sp_incidents *const incidents = &question->evidence->model->incidents;
    double longest = 0;
    for (const sp_incident *incident = incidents->items;
         incident < incidents->items + incidents->count; incident++)
        longest = fmax(longest, question->parameter > 0 ? incident->skew : incident->took);
    return sp_exact_figure(longest);
}
