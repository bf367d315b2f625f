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
    bool grows;               /* an insert takes a new highest value */
    const struct sp_key_source *source; /* how to find a key's text */
} sp_population;

sp_key sp_population_key(const sp_population *keys, uint32_t rank, sp_key_buffer *buffer);
/* For keys that grow: the n-th value that inserts will take, from 0. */
sp_key sp_population_new_key(const sp_population *keys, uint32_t n, sp_key_buffer *buffer);
/* The rank of the key with this text. Takes time that grows with the logarithm of the count. */
bool sp_population_find(const sp_population *keys, const char *text, uint32_t *rank);

/* Keys that the order cannot tell apart, as 7 and 07 or "Li" and "LI", stand side by side in it and
 * fall on the same side of any bound. A bound need not be a key. */

/* How many keys come before the bound, so that in_order[*below] is the first from it on. Fails if
 * the bound is not a number, or a date, where the keys are. */
bool sp_population_below(const sp_population *keys, const sp_value *bound, uint32_t *below,
                         sp_error *error);
/* Below, at or above 0, for two keys or bounds that fit the order. */
int sp_compare_keys(const sp_population *keys, const char *a, const char *b);
/* How far a key lies above the lowest: 0 for in_order[0], and never falling along the order. Text
 * is read as the digits of a fraction, in the alphabet that the keys use. */
double sp_population_position(const sp_population *keys, uint32_t rank);

#endif
