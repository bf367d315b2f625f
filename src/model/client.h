/* The `client` block: what the application does about slow and failed calls. */
#ifndef SP_MODEL_CLIENT_H
#define SP_MODEL_CLIENT_H

#include "stats/distribution.h"

typedef struct sp_cache_spec {
    sp_value self, hit_rate, top;
    sp_distribution_spec time;
} sp_cache_spec;

typedef struct sp_client_spec {
    sp_value self, timeout, retries, backoff, retry_budget, hedge_after, coalesce, tenant_limit;
    sp_cache_spec cache;
} sp_client_spec;

extern const sp_block sp_client_block;

/* A token bucket. A gap of 0 is no cap. */
typedef struct sp_rate_cap {
    double gap;   /* the time that one token takes to come */
    double slack; /* the time that all but one of a full bucket's take */
} sp_rate_cap;

/* `burst` may be absent: one second's worth. */
sp_rate_cap sp_rate_cap_of(const sp_value *rate, const sp_value *burst);

typedef struct sp_client {
    double timeout; /* or infinity */
    uint32_t retries;
    double backoff;
    double retry_budget;   /* retries for each request, or infinity */
    double most_budget;    /* retries that may be saved up */
    double hedge_after;    /* or infinity */
    double hedge_fraction; /* if above 0, the percentile that a pilot run must put in its place */
    sp_rate_cap tenant_limit;
    sp_distribution cache_time;
} sp_client;

sp_client sp_client_build(sp_arena *arena, const sp_client_spec *spec, double request_rate);

#endif
