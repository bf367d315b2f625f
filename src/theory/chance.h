/* Products and counting: fan-out tails, quorums and shuffle sharding. */
#ifndef SP_THEORY_CHANCE_H
#define SP_THEORY_CHANCE_H

#include <stdint.h>

/* 1 - (1 - each)^count: at least one of several independent things goes wrong. */
double sp_any_of(double count, double each);
/* Fewer than `need` of `count` are up, where each is down with this chance. */
double sp_fewer_than(uint32_t need, uint32_t count, double down);
/* Of `drawn` distinct shards out of `shards`, more than `spare` are among `marked` given ones. */
double sp_overlap_above(uint32_t shards, uint32_t marked, uint32_t drawn, uint32_t spare);
/* The same, but exactly `shared` of them. */
double sp_overlap_exactly(uint32_t shards, uint32_t marked, uint32_t drawn, uint32_t shared);
/* C(count, chosen): exact up to 2^53, and infinite past the range of a double. */
double sp_combinations(uint32_t count, uint32_t chosen);
/* Each of a tenant's `size` shards also belongs to one of `others`, who drew as many at random. */
double sp_wholly_covered(uint32_t shards, uint32_t size, uint32_t others);
/* Some two of `keys` fall on one shard, where each draws its own uniformly. */
double sp_any_collision(uint32_t shards, uint32_t keys);

/* The share of keys whose hash mod N changes between two shard counts. */
double sp_modulo_moved(uint32_t before, uint32_t after);
uint32_t sp_common_divisor(uint32_t a, uint32_t b);
/* The least share of evenly spread data that must move between two shard counts. */
double sp_least_moved(double before, double after);

#endif
