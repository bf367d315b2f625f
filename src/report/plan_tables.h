/* The plans of a study, as tables, as a results folder and on standard output. */
#ifndef SP_REPORT_PLAN_TABLES_H
#define SP_REPORT_PLAN_TABLES_H

#include "planning/plans.h"
#include "report/results.h"

sp_table sp_plan_table(sp_arena *arena, const sp_plans *plans);
sp_table sp_plan_sizes_table(sp_arena *arena, const sp_plans *plans);
sp_table sp_plan_verdict_table(sp_arena *arena, const sp_plans *plans);
/* For a reader: a row for each figure, and a column for each variant. */
sp_table sp_plan_overview(sp_arena *arena, const sp_plans *plans);

/* What a plan's folder has beside a run's files. Given no plans, only the names. */
sp_more_files sp_plan_files(sp_arena *arena, const sp_plans *plans);

/* In plan_terminal.c. As CSV, plan.csv; as JSON, that, the verdict and the sizes tried. */
void sp_print_plans(FILE *out, const sp_plans *plans, sp_output format);

#endif
