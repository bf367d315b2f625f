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
    uint32_t keys[]; /* the values of other keys, numbered like `tenant` */
} sp_trace_row;

/* Starts as {0}. */
typedef struct sp_spool {
    FILE *file;
    char *buffer;
    size_t row_size;
    uint64_t rows;
    double latest;
    bool unsorted;
} sp_spool;

/* Row `index` of an array of this spool's rows. */
static inline sp_trace_row *sp_spool_row(const sp_spool *spool, void *rows, size_t index)
{
    return (void *)((char *)rows + index * spool->row_size);
}

bool sp_spool_open(sp_spool *spool, size_t keys, sp_error *error);
bool sp_spool_append(sp_spool *spool, void *rows, size_t count, sp_error *error);
/* Puts the rows in time order. Rows of the same time keep their order. */
bool sp_spool_finish(sp_spool *spool, sp_error *error);
/* Any number of threads may read a finished spool at once. */
bool sp_spool_read(const sp_spool *spool, uint64_t first, size_t count, void *rows,
                   sp_error *error);
bool sp_spool_second(const sp_spool *spool, uint64_t row, double *second, sp_error *error);
void sp_spool_close(sp_spool *spool);

#endif
