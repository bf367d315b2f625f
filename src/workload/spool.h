/* A trace's rows, in a temporary file that has no name and so cannot be left behind. */
#ifndef SP_WORKLOAD_SPOOL_H
#define SP_WORKLOAD_SPOOL_H

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

#define SP_ANY_QUERY UINT32_MAX

typedef struct sp_trace_row {
    double second;   /* since the file's first row, which need not be the earliest */
    uint32_t tenant; /* numbered in order of appearance */
    uint32_t query;  /* or SP_ANY_QUERY */
} sp_trace_row;

/* Starts as {0}. */
typedef struct sp_spool {
    FILE *file;
    const char *folder;
    uint64_t rows;
    double latest;
    bool unsorted;
} sp_spool;

bool sp_spool_open(sp_spool *spool, sp_error *error);
bool sp_spool_append(sp_spool *spool, sp_trace_row row, sp_error *error);
/* Puts the rows in time order. Rows of the same time keep their order. */
bool sp_spool_finish(sp_spool *spool, sp_error *error);
/* Any number of threads may read a finished spool at once. */
bool sp_spool_read(const sp_spool *spool, uint64_t first, size_t count, sp_trace_row *rows,
                   sp_error *error);
void sp_spool_close(sp_spool *spool);

#endif
