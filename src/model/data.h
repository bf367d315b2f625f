/* The `data` block: how many bytes there are, and which keys hold them. */
#ifndef SP_MODEL_DATA_H
#define SP_MODEL_DATA_H

#include "workload/traffic.h"

typedef struct sp_data_spec {
    sp_value self, size, spread;
} sp_data_spec;

extern const sp_block sp_data_block;

typedef struct sp_data {
    double bytes;        /* in one copy; NaN if the scenario does not say */
    const double *share; /* by rank; NULL where every key holds the same */
} sp_data;

bool sp_data_build(const sp_data_spec *spec, const sp_traffic *traffic, uint32_t shard_key,
                   sp_data *data, sp_error *error);

#endif
