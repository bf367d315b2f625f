/* What a study found, in plain sentences, gravest first. */
#ifndef SP_REPORT_VERDICT_H
#define SP_REPORT_VERDICT_H

#include "report/table.h"
#include "study/study.h"

/* Columns `variant` (empty where it is about several), `topic` and `text`. */
sp_table sp_verdict_table(sp_arena *arena, const sp_study *study);

#endif
