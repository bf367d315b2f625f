/* A query, compiled to steps. Each step sends some legs, one for each shard it asks, and waits for
 * them; a leg in turn calls as many of its shard's machines as the quorum takes. */
#ifndef SP_MODEL_QUERY_H
#define SP_MODEL_QUERY_H

#include "model/dataset.h"
#include "model/workload.h"

typedef enum sp_target {
    SP_TO_OWNERS,    /* of `count` keys: the request's own, and others drawn by load */
    SP_TO_SHARDS,    /* `count` distinct ones drawn uniformly, or all */
    SP_TO_RANGE,     /* those that hold a run of `count` keys, ending at the request's own */
    SP_TO_DIRECTORY, /* no shard: the step takes one draw of `service` */
} sp_target;

typedef enum sp_key_from {
    SP_KEY_IS_TENANT,
    SP_KEY_IS_TRACED,
    SP_KEY_IS_DRAWN, /* by load */
    SP_KEY_IS_NEW,   /* an insert's, where ids grow */
} sp_key_from;

typedef struct sp_step {
    sp_target target;
    uint32_t count;
    const sp_dataset *dataset;
    sp_key_from key_from;
    const uint32_t *shards; /* those that SP_TO_SHARDS draws from */
    uint32_t shard_count;
    uint64_t label; /* sets its draws apart from other steps', and is the same in every variant */
    double chance;  /* that it is taken */
    bool write, split;
    bool one_leg; /* always, and to the tenant's entry in the table */
    sp_read_from read_from;
    const sp_distribution *service; /* NULL for the shard's own */
    /* By arithmetic or by sampling, each time it is taken: */
    const double *reach; /* legs to each shard */
    double legs;         /* that it waits for */
    bool reach_is_exact;
} sp_step;

typedef struct sp_query {
    const char *name;
    const sp_query_spec *spec;
    double share;
    sp_step *steps;
    uint32_t step_count;
} sp_query;

struct sp_model;
bool sp_compile_queries(struct sp_model *model, sp_error *error);

#endif
