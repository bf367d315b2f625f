/* How a population holds its keys' text. Only this folder needs to know. */
#ifndef SP_WORKLOAD_KEY_SOURCE_H
#define SP_WORKLOAD_KEY_SOURCE_H

#include "workload/key_order.h"
#include "workload/spelling.h"

struct sp_key_source {
    /* Generated keys: the key of a rank is spelled from its place in key order. */
    const uint32_t *places;
    const sp_spelling *spelling;

    /* Keys that were read, by rank. */
    const char *const *texts;

    sp_date_order dates; /* where the order is by date */
    sp_text_axis axis;   /* where it is by text */
};

#endif
