/* The result tables with many rows for each variant, which are written as they are made. */
#ifndef SP_REPORT_LONG_TABLES_H
#define SP_REPORT_LONG_TABLES_H

#include <stdio.h>

/* Each takes an sp_study. */
void sp_write_shards(FILE *file, const void *study);
void sp_write_tenants(FILE *file, const void *study);
void sp_write_latency(FILE *file, const void *study);
void sp_write_timeline(FILE *file, const void *study);
void sp_write_heatmap(FILE *file, const void *study);

#endif
