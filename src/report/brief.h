/* One variant's results as an answer to say aloud in an interview. */
#ifndef SP_REPORT_BRIEF_H
#define SP_REPORT_BRIEF_H

#include "report/table.h"
#include "study/study.h"

/* Of a study that has run. With a NULL `at`, it picks the best variant. */
bool sp_print_brief(sp_arena *arena, FILE *out, const sp_study *study, const sp_case *at,
                    sp_output format, sp_error *error);

#endif
