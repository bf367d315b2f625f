/* The `workload.arrivals` and `workload.trace` blocks. */
#ifndef SP_WORKLOAD_ARRIVALS_SPEC_H
#define SP_WORKLOAD_ARRIVALS_SPEC_H

#include "base/field.h"

/* A word of sp_arrivals_words, or a block that describes bursts. */
typedef struct sp_arrivals_spec {
    sp_value self, burst, share, length;
} sp_arrivals_spec;

extern const char *const sp_arrivals_words[];
extern const sp_block sp_bursts_block;

typedef struct sp_trace_columns_spec {
    sp_value self, time, tenant, query;
} sp_trace_columns_spec;

typedef struct sp_trace_spec {
    sp_value self, file, encoding, time_unit, speedup;
    sp_trace_columns_spec columns;
} sp_trace_spec;

extern const sp_block sp_trace_block;

#endif
