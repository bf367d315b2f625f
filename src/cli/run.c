#include "cli/scenario_flags.h"
#include "report/results.h"
#include "report/terminal.h"

static bool run_study(sp_arena *arena, sp_study *study, sp_run_settings *settings, sp_error *error)
{
    const char *const folder =
        settings->folder ? settings->folder : sp_default_folder(arena, study->name);
    const bool simulated = sp_check_results_folder(study, folder, error) &&
                           sp_study_run(study, &settings->options, error);
    sp_clear_progress(settings);
    sp_error warning = {0};
    if (!simulated || !sp_write_results(study, folder, settings->plots ? &warning : NULL, error))
        return false;
    if (settings->prints) sp_print_study(stdout, study, settings->format);
    fflush(stdout);
    if (warning.status) fprintf(stderr, "warning: %s\n", warning.message);
    const char *const shown = sp_printable(arena, folder);
    if (!settings->quiet)
        fprintf(stderr, "\nResults are in %s%s\n", shown,
                settings->plots && !warning.status
                    ? sp_format(arena, ", and plots in %s/plots", shown)
                    : "");
    *error = (sp_error){.status = SP_SLO_NOT_MET};
    return sp_study_meets_slo(study);
}

static bool run(const sp_arguments *arguments, sp_error *error)
{
    sp_run_settings settings;
    sp_study *const study = sp_read_run_flags(arguments, &settings, error)
                                ? sp_study_from_arguments(arguments, error)
                                : NULL;
    const bool done = study && run_study(arguments->arena, study, &settings, error);
    sp_study_free(study);
    return done;
}

const sp_command sp_run_command = {
    "run", "FILE", "Simulates a scenario, prints a verdict, and writes CSV files and plots.",
    1,     1,      {sp_scenario_flags, sp_run_flags},
    run,
};
