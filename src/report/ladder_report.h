/* What `plan --ladder` prints and writes. There is one ladder for each of the study's variants. */
#ifndef SP_REPORT_LADDER_REPORT_H
#define SP_REPORT_LADDER_REPORT_H

#include "planning/ladder.h"
#include "report/table.h"

void sp_print_ladders(FILE *out, const sp_study *study, const sp_ladder *ladders, sp_output format);
/* Changes nothing; for before the work. */
bool sp_check_ladder_folder(const sp_study *study, const char *path, sp_error *error);
/* `command` is what made them, with its flags. */
bool sp_write_ladders(const sp_study *study, const sp_ladder *ladders, const char *path,
                      const char *command, bool with_page, sp_error *error);

#endif
