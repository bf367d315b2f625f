#include "report/plots.h"

#include "base/embedded.h"
#include "base/text.h"
#include "report/gnuplot.h"
#include "report/plot_data.h"

#include <string.h>

/* plots/NAME.gp draws plots/NAME.dat, which `gather` fills, as plots/NAME.svg. */
static const struct plot_type {
    const char *name;
    void (*gather)(sp_plot_data *plot);
} plot_types[] = {
    {"load", sp_plot_load},
    {"latency", sp_plot_latency},
    {"fanout", sp_plot_fanout},
    {"availability", sp_plot_availability},
    {"timeline", sp_plot_timeline},
    {"heatmap", sp_plot_heatmap},
    {"blast_radius", sp_plot_blast_radius},
    {"moved", sp_plot_moved},
    {"plan_sizes", sp_plot_plan_sizes},
    {"plan_load", sp_plot_plan_load},
    {"plan_months", sp_plot_plan_months},
};

static void print_text(FILE *out, const void *text)
{
    fputs(text, out);
}

static bool add_script(sp_folder *folder, const char *name, sp_error *error)
{
    return sp_folder_add(folder, name, print_text, sp_embedded_text(name), error);
}

/* gnuplot does not notice a full disk. */
static bool is_whole_svg(const char *path)
{
    char ending[16] = "";
    FILE *const file = fopen(path, "rb");
    if (!file) return false;
    const bool found = fseek(file, 1 - (long)sizeof ending, SEEK_END) == 0 &&
                       fread(ending, sizeof ending - 1, 1, file) == 1;
    fclose(file);
    return found && strstr(ending, "</svg>");
}

static bool draw(sp_folder *folder, sp_stored *stored, sp_error *error)
{
    sp_arena *const arena = stored->arena;
    const char *scripts[SP_COUNT(plot_types) + 1] = {0};
    const char *images[SP_COUNT(plot_types)] = {0};
    size_t count = 0;
    for (size_t i = 0; i < SP_COUNT(plot_types); i++) {
        const char *const stem = sp_format(arena, "plots/%s", plot_types[i].name);
        sp_plot_data plot = {.stored = stored};
        plot_types[i].gather(&plot);
        bool added = true;
        if (!sp_plot_is_empty(&plot)) {
            scripts[count] = sp_format(arena, "%s.gp", stem);
            images[count] = sp_format(arena, "%s/%s.svg", stored->folder, stem);
            added = add_script(folder, scripts[count++], error) &&
                    sp_folder_add(folder, sp_format(arena, "%s.dat", stem), sp_plot_print, &plot,
                                  error);
        }
        sp_plot_free(&plot);
        if (!added) return false;
    }
    if (stored->error.status != SP_OK) return sp_fail_system(error, "%s", stored->error.message);
    if (!count) return true;
    if (!add_script(folder, "plots/style.gp", error) ||
        !sp_gnuplot_run(stored->folder, scripts, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!is_whole_svg(images[i]))
            return sp_fail_system(error, "gnuplot did not finish %s; is the disk full?",
                                  scripts[i]);
    return true;
}

bool sp_draw_plots(sp_folder *folder, sp_error *warning)
{
    sp_arena arena = {0};
    sp_stored stored = sp_stored_at(&arena, sp_folder_draft(folder));
    sp_error cause;
    const bool drawn = draw(folder, &stored, &cause);
    sp_arena_free(&arena);
    if (drawn) return true;
    sp_folder_drop(folder, "plots");
    return sp_fail_system(warning, "no plots were drawn: %s", cause.message);
}
