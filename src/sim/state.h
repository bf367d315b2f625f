/* What a replication holds while it runs. Private to the engine. */
#ifndef SP_SIM_STATE_H
#define SP_SIM_STATE_H

#include "sim/agenda.h"
#include "sim/engine.h"
#include "sim/machine.h"

enum { SP_LOG_LENGTH = 512, SP_UNMEASURED = 1 << 30 };
#define SP_NONE UINT32_MAX
/* In place of a time that is not known yet. */
#define SP_PENDING (-__builtin_inf())

typedef enum sp_event_kind {
    SP_EVENT_TICK, /* an interval starts */
    SP_EVENT_STEP, /* a request goes on to its next step */
    SP_EVENT_COPY, /* a write leaves its primary for the followers */
} sp_event_kind;

/* What a model may use. The request path is written once and compiled for a few sets of these, so
 * that a model does not pay, on every call, to test for what it lacks. */
enum sp_traits {
    SP_HAS_COPIES = 1 << 0, /* a shard has several replicas, or a key several shards */
    SP_HAS_STEPS = 1 << 1,  /* a query has several steps */
    SP_HAS_ALL = (1 << 2) - 1,
};

/* A request lives on the stack, and gets a record only if an event will need it. */
typedef struct sp_request {
    double arrival;
    double step_end; /* the latest of the step's answers that are known */
    uint64_t stream, number;
    const uint32_t *traced; /* its keys from a trace */
    uint32_t tenant, query;
    uint32_t cell; /* SP_UNMEASURED or more if it is not measured */
    uint32_t step, shards;
    uint32_t waiting; /* legs whose answer is not known */
    uint32_t id;      /* of its record, or SP_NONE */
} sp_request;

typedef struct sp_parked {
    sp_request request;
    uint32_t traced[SP_MOST_KEY_SETS];
} sp_parked;

/* One leg on its way to one shard. */
typedef struct sp_visit {
    const sp_step *step;
    uint64_t stream, order;
    double scale; /* of its service times */
    uint32_t shard, cell;
} sp_visit;

/* A write that its primary has yet to pass on. */
typedef struct sp_copy {
    sp_visit visit;
    double network;   /* between the client and the primary */
    uint32_t request; /* that waits for the followers, or SP_NONE */
} sp_copy;

typedef struct sp_engine {
    const sp_model *model;
    const sp_sink *sink;
    sp_arena arena;
    sp_machine *machines;
    const sp_distribution *network; /* NULL if it takes no time */
    double *work;                   /* room for each machine's */
    sp_leg_finder finder;
    uint32_t *candidates; /* room for a shard's replicas */
    double *times;        /* and for their answers */

    sp_agenda agenda;
    sp_records requests, copies;
    size_t ends_held;     /* in all machines' heaps */
    size_t measured_open; /* records of measured requests and of their copies */
    uint32_t first_cell;  /* of the batch under way, or SP_UNMEASURED */
    bool past_measured_time;
    unsigned traits;

    size_t call_count, answer_count;
    sp_call calls[SP_LOG_LENGTH];
    sp_answer answers[SP_LOG_LENGTH];
} sp_engine;

void sp_flush_calls(sp_engine *engine);
void sp_flush_answers(sp_engine *engine);

SP_INLINE void sp_log_call(sp_engine *engine, const sp_visit *visit, double latency, uint32_t kind)
{
    if (SP_RARELY(visit->cell >= SP_UNMEASURED)) return;
    engine->calls[engine->call_count++] =
        (sp_call){(float)latency, visit->shard, visit->cell, kind};
    if (SP_RARELY(engine->call_count == SP_LOG_LENGTH)) sp_flush_calls(engine);
}

SP_INLINE void sp_log_answer(sp_engine *engine, const sp_request *request, double end,
                             sp_outcome outcome)
{
    engine->answers[engine->answer_count++] = (sp_answer){
        request->arrival, end, request->tenant, request->query, request->shards, outcome};
    if (SP_RARELY(engine->answer_count == SP_LOG_LENGTH)) sp_flush_answers(engine);
}

/* In requests.c: */
void sp_start_requests(sp_engine *engine, const sp_arrivals *block, uint64_t first_number);
void sp_resume_request(sp_engine *engine, uint32_t id, double now);
void sp_leg_answered(sp_engine *engine, uint32_t id, double answer, double now);
/* In engine.c: handles every event up to and at this time. */
void sp_advance(sp_engine *engine, double time);

/* The number of a request's record, which it gets now if it has none. */
SP_INLINE uint32_t sp_request_id(sp_engine *engine, sp_request *request)
{
    if (request->id == SP_NONE) {
        request->id = sp_record_take(&engine->requests);
        engine->measured_open += request->cell < SP_UNMEASURED;
    }
    return request->id;
}

#endif
