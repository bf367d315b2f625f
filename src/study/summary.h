/* Turns a variant's totals into its result. */
#ifndef SP_STUDY_SUMMARY_H
#define SP_STUDY_SUMMARY_H

#include "study/slo.h"

void sp_summarize(const sp_totals *totals, const sp_outages *outages, const sp_slo *slos,
                  sp_result *result);

/* In rows.c: the shards, tenants, timeline and heat map. */
void sp_fill_rows(sp_evidence *evidence, sp_result *result);

/* In remedies.c: */
sp_remedies sp_weigh_remedies(sp_evidence *evidence, const sp_shard_row *shards);

/* In neighbours.c. A tenant's noisy neighbour shares a shard with it, and either surges or poisons,
 * or sends at least twice its traffic and half a shard's even share. It may be SP_NONE. */
uint32_t sp_noisy_neighbour(const sp_model *model, uint32_t rank);
const char *sp_tenant_name(sp_arena *arena, const sp_model *model, uint32_t rank);
sp_neighbours sp_weigh_neighbours(sp_evidence *evidence);

#endif
