/* One variant's settings, bound. */
#ifndef SP_MODEL_SPEC_H
#define SP_MODEL_SPEC_H

#include "model/cluster.h"
#include "model/data.h"
#include "model/failures.h"
#include "model/workload.h"

typedef struct sp_scenario_spec {
    sp_value self, name, description, seed, duration, warmup, replications, compare, sweep;
    sp_cluster_spec cluster;
    sp_tenants_spec tenants;
    sp_workload_spec workload;
    sp_placement_spec placement;
    sp_failures_spec failures;
    sp_data_spec data;
    sp_list keys, slo;
} sp_scenario_spec;

#endif
