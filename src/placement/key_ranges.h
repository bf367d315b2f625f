/* What a scan needs to know of a placement by range. A place is a position in the key order. */
#ifndef SP_PLACEMENT_KEY_RANGES_H
#define SP_PLACEMENT_KEY_RANGES_H

#include "placement/remedies.h"

typedef struct sp_key_ranges {
    const uint32_t *cuts;   /* general shard s has the places from cuts[s] to before cuts[s + 1] */
    const uint32_t *places; /* by rank */
    uint32_t newest;        /* the range that takes new keys */
    const uint64_t *moved;  /* for each home, its key's place << 32 | its index; in rising order */
} sp_key_ranges;

/* Whether the order cannot tell the key at this place from the one before it. */
bool sp_ties_with_previous(const sp_population *keys, uint32_t place);

/* Fills in `moved`. */
void sp_index_moved_keys(sp_arena *arena, const sp_remedies *remedies, sp_placement *placement);

#endif
