/* Editing a table of buckets or keys so that it is even again, with few of them moved. */
#ifndef SP_PLACEMENT_REBALANCE_H
#define SP_PLACEMENT_REBALANCE_H

#include <stdint.h>

typedef enum sp_part {
    SP_PART_NONE,   /* neither gives nor takes */
    SP_PART_LEAVES, /* gives all */
    SP_PART_TAKES,  /* keeps all that it has, and may take more */
    SP_PART_EVENS,  /* gives or takes */
} sp_part;

typedef struct sp_rebalancing {
    uint32_t count;
    uint32_t *owner;       /* by item; this is what is edited */
    const double *weight;  /* by item, or NULL to go by their number */
    const uint32_t *order; /* the items in an order that is blind to load, or NULL for 0, 1, 2... */
    uint32_t shards;
    const sp_part *part; /* by shard; at least one takes or evens */
} sp_rebalancing;

/* By number, shards that even end within one item of each other, and no fewer moves would do that.
 * By weight it is greedy: the largest items that fit move first. */
void sp_rebalance(const sp_rebalancing *table);

#endif
