/* The ratings of candidate shard keys, as tables and as advice. */
#ifndef SP_REPORT_KEY_REPORT_H
#define SP_REPORT_KEY_REPORT_H

#include "report/table.h"
#include "study/key_rating.h"

/* As CSV or JSON, one table with a row for each column and placement, and no advice. */
void sp_print_key_ratings(sp_arena *arena, FILE *out, const sp_key_ratings *ratings,
                          sp_output format);

/* Paragraphs, ending with NULL. In key_advice.c. */
const char **sp_key_advice(sp_arena *arena, const sp_key_ratings *ratings);

#endif
