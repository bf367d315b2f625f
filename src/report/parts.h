/* Running one part of a study into a folder, and joining such folders. */
#ifndef SP_REPORT_PARTS_H
#define SP_REPORT_PARTS_H

#include "report/part_file.h"
#include "study/jobs.h"

/* In part_run.c */

/* "results/NAME@K-of-N", which is no other part's folder, and no whole run's. */
const char *sp_default_part_folder(sp_arena *arena, const char *name, const sp_part *part);
/* Completes the heading of a part that has its number, count and flags. */
bool sp_describe_part(sp_arena *arena, const sp_scenario *scenario, const sp_study *study,
                      sp_part *part, sp_error *error);
/* Simulates the part's jobs, and writes its folder. */
bool sp_run_part(sp_study *study, const sp_run_options *options, const sp_part *part,
                 const char *folder, sp_error *error);
/* Fails if a whole run's results would replace a part. */
bool sp_check_holds_no_part(const char *folder, sp_error *error);

/* In part_merge.c */

/* All the parts of one run, in order, or NULL if the folders are anything else. */
sp_part *sp_gather_parts(sp_arena *arena, char *const *folders, size_t count, sp_error *error);
/* Checks that a study, prepared again from a part, has read the same files. */
bool sp_check_part_inputs(const sp_part *part, const sp_study *study, sp_error *error);
/* Gives the runner its jobs from gathered parts. */
sp_job_store sp_store_of_parts(sp_part *parts);

#endif
