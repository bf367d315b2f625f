/* The values that systems compute from a key before they look up its shard. */
#ifndef SP_PLACEMENT_SYSTEMS_TOKENS_H
#define SP_PLACEMENT_SYSTEMS_TOKENS_H

#include "workload/population.h"

/* Signed tokens, as their two's complement. */
uint64_t sp_cassandra_token(sp_key key);
uint64_t sp_mongodb_text_token(sp_key key);
uint64_t sp_mongodb_integer_token(uint64_t value);

/* Keyspace ids, read big-endian. */
uint64_t sp_vitess_xxhash_id(sp_key key);
struct des_ctx;
void sp_vitess_cipher(struct des_ctx *cipher);
uint64_t sp_vitess_hash_id(const struct des_ctx *cipher, uint64_t value);

#endif
