/* The `placement` block, and the table from key to shard that it yields. */
#ifndef SP_PLACEMENT_PLACEMENT_H
#define SP_PLACEMENT_PLACEMENT_H

#include "base/memory.h"
#include "stats/distribution.h"
#include "workload/population.h"

/* `self.word` is the strategy's place in the registry, and `self.settings` its own spec. */
typedef struct sp_placement_spec {
    sp_value self;
} sp_placement_spec;

extern const sp_block sp_placement_block;

/* How a read chooses among copies: a shard's replicas, or a key's shards. */
typedef enum sp_read_from {
    SP_READ_PRIMARY,
    SP_READ_RANDOM,
    SP_READ_LEAST_LOADED,
    SP_READ_TWO_CHOICES,
} sp_read_from;

extern const char *const sp_read_from_words[];

/* What a write does where a key has several shards. */
typedef enum sp_consistency {
    SP_CONSISTENCY_EVENTUAL, /* reaches all that are up, and waits for the first of them */
    SP_CONSISTENCY_STRONG,   /* needs and waits for all */
    SP_CONSISTENCY_NONE,     /* goes to one, like a read */
} sp_consistency;

/* The hop to a directory, paid before a request that names a key is sent on. */
typedef struct sp_lookup {
    sp_distribution time;
    double miss; /* the share of such requests that make the hop; 0 where there is none */
    double availability;
} sp_lookup;

/* What is to be placed. */
typedef struct sp_layout {
    const sp_population *keys; /* NULL only for a router that needs none */
    const double *size;        /* each key's share of the data, by rank; NULL where all are alike */
    uint32_t shards;
    uint64_t seed;
} sp_layout;

typedef struct sp_placement {
    const char *strategy;
    uint32_t width;         /* shards that each key has */
    const uint32_t *shards; /* [rank * width + member]; member 0 is the key's primary shard */
    sp_read_from read_from; /* among a key's shards */
    sp_consistency consistency;
    sp_lookup lookup;
    bool blind;         /* a key's shard is as good as random: it ignores the key's load */
    const char *caveat; /* a sentence for the verdict if this is a best case, or NULL */
} sp_placement;

bool sp_place(sp_arena *arena, const sp_placement_spec *spec, const sp_layout *layout,
              sp_placement *placement, sp_error *error);

/* If one tenant takes down all its shards: the share of the other tenants left with none, and of
 * those that lose at least one, averaged over tenants. NaN for a single tenant. */
typedef struct sp_blast_radius {
    double whole, partial;
    double
        partial_margin; /* half its 95% interval if `partial` is from a sample of tenants, or 0 */
} sp_blast_radius;

sp_blast_radius sp_count_blast_radius(const sp_placement *placement, const sp_layout *layout);

#endif
