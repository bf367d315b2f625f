/* A population read from a CSV file of keys, loads and sizes. */
#ifndef SP_WORKLOAD_KEYS_FILE_H
#define SP_WORKLOAD_KEYS_FILE_H

#include "workload/population.h"
#include "workload/tenants_spec.h"

/* Returns NULL on an error. */
const sp_population *sp_read_keys(sp_arena *arena, const sp_tenants_spec *spec, sp_error *error);

#endif
