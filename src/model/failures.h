/* The `failures` block: how often machines and zones are down over the years. */
#ifndef SP_MODEL_FAILURES_H
#define SP_MODEL_FAILURES_H

#include "model/cluster.h"

typedef struct sp_reliability_spec {
    sp_value self, availability, mtbf, repair;
} sp_reliability_spec;

typedef struct sp_failures_spec {
    sp_value self, horizon;
    sp_reliability_spec machine, zone;
} sp_failures_spec;

extern const sp_block sp_failures_block;

typedef enum sp_part_kind {
    SP_PART_MACHINE,
    SP_PART_ZONE,
    SP_PART_DIRECTORY,
    SP_PART_KINDS
} sp_part_kind;

/* Parts that fail and are repaired independently, after exponential times. */
typedef struct sp_parts {
    uint32_t count;
    double down;   /* the share of time that one is down */
    double repair; /* the mean time that takes */
} sp_parts;

typedef struct sp_failures {
    bool simulated;
    sp_parts parts[SP_PART_KINDS];
    double horizon;
} sp_failures;

bool sp_failures_build(const sp_failures_spec *spec, const sp_cluster *cluster,
                       const sp_lookup *lookup, sp_failures *failures, sp_error *error);

#endif
