#include "cli/ladder.h"

#include "cli/run.h"
#include "report/ladder_report.h"
#include "report/parts.h"
#include "report/results.h"

bool sp_run_ladders(sp_arena *arena, const sp_scenario *scenario, const sp_study *study,
                    const sp_plan_options *options, sp_run_settings *settings, sp_error *error)
{
    const char *const folder =
        settings->folder ? settings->folder : sp_default_folder(arena, study->name);
    sp_ladder *const ladders = SP_NEW(arena, sp_ladder, study->count);
    bool climbed =
        sp_check_holds_no_part(folder, error) && sp_check_ladder_folder(study, folder, error);
    bool some_rung_passes = false;
    for (size_t i = 0; climbed && i < study->count; i++) {
        if (options->run.progress)
            options->run.progress(options->run.context, (double)i / (double)study->count);
        climbed = sp_climb_ladder(arena, study->cases[i].variant->tree, scenario->folder, options,
                                  &ladders[i], error) ||
                  sp_name_the_variant(study, &study->cases[i], error);
        some_rung_passes |= ladders[i].recommended != NULL;
    }
    sp_clear_progress(settings);
    if (!climbed ||
        !sp_write_ladders(study, ladders, folder, settings->command, settings->plots, error))
        return false;
    if (settings->prints) sp_print_ladders(stdout, study, ladders, settings->format);
    sp_tell_where_results_are(arena, folder, settings, &(sp_error){0});
    *error = (sp_error){.status = SP_SLO_NOT_MET};
    return some_rung_passes;
}
