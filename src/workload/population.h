/* The values of a key, such as the tenants, and the traffic that each one sends. */
#ifndef SP_WORKLOAD_POPULATION_H
#define SP_WORKLOAD_POPULATION_H

#include "base/field.h"
#include "stats/alias.h"

enum { SP_MOST_KEYS = 50000000 };

/* Where a key's text may be built. */
typedef struct sp_key_buffer {
    char bytes[48];
} sp_key_buffer;

/* A key's text ends in a zero byte. */
typedef struct sp_key {
    const char *text;
    size_t length;
} sp_key;

typedef enum sp_key_order { SP_ORDER_NUMERIC, SP_ORDER_DATE, SP_ORDER_TEXT } sp_key_order;

/* A key goes by its rank: 0 sends the most traffic. It is never changed once built. */
typedef struct sp_population {
    uint32_t count;
    const double *share;      /* of the traffic, by rank; the sum is 1 */
    const double *size;       /* share of the data, by rank, where a file gives sizes; else NULL */
    double bytes;             /* all the data, where those sizes have a unit; else 0 */
    sp_alias picker;          /* draws a rank by share */
    sp_key_order order;       /* numeric if every key is a number, by date if every key is a date */
    const uint32_t *in_order; /* the ranks, in key order */
    bool generated;           /* not read from a file or a trace */
    bool order_is_random;     /* a generated key's place in that order says nothing of its load */
    const struct sp_key_source *source; /* how to find a key's text */
} sp_population;

sp_key sp_population_key(const sp_population *keys, uint32_t rank, sp_key_buffer *buffer);
/* The rank of the key with this text. Takes time that grows with the logarithm of the count. */
bool sp_population_find(const sp_population *keys, const char *text, uint32_t *rank);

#endif
