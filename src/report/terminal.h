/* A study's results on standard output. */
#ifndef SP_REPORT_TERMINAL_H
#define SP_REPORT_TERMINAL_H

#include "report/table.h"
#include "study/study.h"

/* For a reader, the verdict, the variants side by side and the assumptions; as CSV, summary.csv;
 * as JSON, the verdict, the `slo` lines and the summary. */
void sp_print_study(FILE *out, const sp_study *study, sp_output format);

#endif
