/* A scenario's variants: checked first, all of them, and then run. */
#ifndef SP_STUDY_STUDY_H
#define SP_STUDY_STUDY_H

#include "scenario/bind.h"
#include "scenario/variants.h"
#include "study/slo.h"
#include "study/source.h"
#include "study/traffic_cache.h"

/* What running a variant will take. */
typedef struct sp_size {
    uint32_t shards, machines, tenants, replications;
    double duration, warmup;
    double requests, calls; /* in all replications */
    double shared_bytes, bytes_a_thread;
    double untouched_bytes; /* that each replication maps besides */
    bool has_outages;
} sp_size;

typedef struct sp_case {
    const sp_variant *variant;
    const sp_scenario_spec *spec;
    const sp_slo *slos;
    sp_binding_note *assumptions;
    sp_size size;
    sp_model *model; /* kept from the check while memory allows; else built again to run */
    uint32_t first_replication; /* above 0 for other traffic on the same placement */
    sp_result result;
} sp_case;

typedef struct sp_input {
    const char *path;
    uint64_t checksum;
} sp_input;

typedef struct sp_study {
    sp_arena arena;
    const char *name;
    sp_variants variants;
    sp_case *cases;
    size_t count;
    const char *scenario_text; /* with the defaults filled in */
    sp_input *inputs;          /* the scenario's file first, if it has one */
    size_t input_count;
    sp_traffic_cache *traffic;
} sp_study;

/* Finds every fault that the input has. Keeps no pointer into the scenario. NULL on an error. */
sp_study *sp_study_prepare(const sp_scenario *scenario, sp_error *error);
void sp_study_free(sp_study *study);
/* The variant with this name, or the first for NULL. Returns NULL on an error. */
const sp_case *sp_find_case(const sp_study *study, const char *name, sp_error *error);
/* Adds its name to an error, if there are several. Returns false. */
bool sp_name_the_variant(const sp_study *study, const sp_case *at, sp_error *error);

typedef struct sp_run_options {
    unsigned threads; /* 0 for one a core */
    /* Called on the caller's thread a few times a second. Optional. */
    void (*progress)(void *context, double done);
    void *context;
} sp_run_options;

/* Fills in each case's result. In runner.c. */
bool sp_study_run(sp_study *study, const sp_run_options *options, sp_error *error);
/* Whether some variant is shown to meet every `slo` line. */
bool sp_study_meets_slo(const sp_study *study);

#endif
