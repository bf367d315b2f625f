/* What each query needs to be up, and the share of its requests that would fail right now.
 *
 * A step that asks shards drawn uniformly fails with a hypergeometric chance. For steps that follow
 * keys, a sample of real requests is kept, each with the sets of shards of which it needs one.
 * Every batch takes a new sample, so the sample's error is part of the interval. */
#ifndef SP_SIM_NEEDS_H
#define SP_SIM_NEEDS_H

#include "model/model.h"

/* What a shard is needed for. */
typedef enum sp_use { SP_USE_READ_ANY, SP_USE_READ_PRIMARY, SP_USE_WRITE, SP_USES } sp_use;

sp_use sp_read_use(const sp_cluster *cluster, sp_read_from read_from);
/* The chance that a shard cannot serve a use, by the textbook product. */
double sp_textbook_down(const sp_model *model, const sp_pool *pool, sp_use use);
/* The same for a typical one of some shards: their product is the same. */
double sp_typical_down(const sp_model *model, const uint32_t *shards, uint32_t count, sp_use use);

typedef struct sp_needs sp_needs;

/* Starts with everything up. */
sp_needs *sp_needs_sample(sp_arena *arena, const sp_model *model, const sp_query *query,
                          uint64_t stream);
/* Returns whether the query cares. */
bool sp_needs_change(sp_needs *needs, uint32_t shard, sp_use use, bool down);
double sp_needs_loss(sp_needs *needs, bool directory_down);
double sp_needs_directory_miss(const sp_needs *needs);
double sp_needs_product(const sp_needs *needs);

#endif
