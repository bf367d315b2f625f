/* A population made from a few numbers. It takes 24 bytes a key, or 28 for UUIDs, since no text is
 * stored. */
#ifndef SP_WORKLOAD_GENERATED_KEYS_H
#define SP_WORKLOAD_GENERATED_KEYS_H

#include "workload/population.h"
#include "workload/tenants_spec.h"

/* `stream` decides the text of the keys, and where the large ones sit. */
const sp_population *sp_generate_keys(sp_arena *arena, const sp_tenants_spec *spec,
                                      uint64_t stream);

#endif
