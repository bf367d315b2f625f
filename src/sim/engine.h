/* Simulates one replication of a model's requests. */
#ifndef SP_SIM_ENGINE_H
#define SP_SIM_ENGINE_H

#include "model/model.h"

/* Past this many waiting records a replication is saturated, and drops new requests. */
enum { SP_MOST_PENDING = 1 << 20 };

typedef enum sp_outcome { SP_ANSWERED, SP_DROPPED } sp_outcome;

/* A call of a measured request. */
typedef struct sp_call {
    float latency; /* from sending to the answer; for a copy, from the primary's end to its own */
    uint32_t shard;
    uint32_t cell; /* batch * queries + query */
    uint32_t kind; /* an sp_outcome, or SP_FOLLOWER_COPY */
} sp_call;

enum { SP_FOLLOWER_COPY = 8 };

/* The end of a request, measured or not. */
typedef struct sp_answer {
    double arrival, end;
    uint32_t tenant, query;
    uint32_t shards; /* that it asked */
    uint32_t outcome;
} sp_answer;

/* Where the engine sends what happened, in blocks and in no particular order. */
typedef struct sp_sink {
    void *context;
    void (*calls)(void *context, const sp_call *calls, size_t count);
    void (*answers)(void *context, const sp_answer *answers, size_t count);
    /* The service time that each machine was offered in an interval of measured time. */
    void (*work)(void *context, uint32_t interval, const double *by_machine);
} sp_sink;

bool sp_simulate(const sp_model *model, uint32_t replication, const sp_sink *sink, sp_error *error);

#endif
