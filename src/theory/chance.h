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

/* The least share of evenly spread data that must move between two shard counts. */
double sp_least_moved(double before, double after);

#endif
