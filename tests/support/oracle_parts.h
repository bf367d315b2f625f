/* The oracle's parts, each built on those before it: events, machines, legs, requests. Whatever
 * they allocate lasts until the replication ends, so a late answer never dangles. */
#ifndef TESTS_SUPPORT_ORACLE_PARTS_H
#define TESTS_SUPPORT_ORACLE_PARTS_H

#include "model/legs.h"
#include "sim/engine.h"

typedef struct oracle oracle;
typedef void oracle_action(oracle *world, void *subject);

/* At one instant, what ends comes first. Then calls are sent, by request and then by leg. */
typedef struct oracle_turn {
    uint64_t request; /* its number, from 1 */
    uint32_t leg;
} oracle_turn;

#define ORACLE_ENDING ((oracle_turn){0, 0})

typedef struct oracle_request {
    uint64_t number, stream;
    sp_answer answer; /* filled in as it goes */
    bool measured;
    uint32_t cell;
    uint32_t next_step, legs_awaited;
} oracle_request;

/* A request's visit to one shard. */
typedef struct oracle_leg {
    oracle_request *request;
    const sp_step *step;
    uint64_t stream;
    uint32_t index, shard;
    double work_share;
    uint32_t calls_awaited;
    const struct oracle_call *on_primary; /* of a write that goes through one */
    oracle_action *on_answer; /* gets the request; NULL where nothing waits for the leg */
} oracle_leg;

typedef struct oracle_call {
    oracle_leg *leg;
    uint32_t machine;
    double sent, service, network;
    oracle_action *on_end; /* gets the call, as it leaves its worker */
    struct oracle_call *next_in_queue;
} oracle_call;

typedef struct oracle_machine {
    uint32_t workers, running, queued;
    oracle_call *first, *last;
} oracle_machine;

struct oracle {
    const sp_model *model;
    const sp_sink *sink;
    sp_arena arena;
    double now;
    struct oracle_event *events;
    uint64_t events_made;
    oracle_machine *machines;
    double *work; /* offered, [interval][machine] */
    sp_leg_finder finder;
    uint64_t unreported; /* measured requests, and calls of theirs, that the sink is still owed */
};

/* oracle_events.c */
void oracle_after(oracle *world, double delay, oracle_turn turn, oracle_action *action,
                  void *subject);
void oracle_at(oracle *world, double time, oracle_turn turn, oracle_action *action, void *subject);
/* Returns false if none is left. */
bool oracle_take_event(oracle *world);
/* Whether the clock is within measured time, and if so in which interval. */
bool oracle_is_measuring(const oracle *world);
uint32_t oracle_interval(const oracle *world);

/* oracle_machines.c */
void oracle_build_machines(oracle *world);
void oracle_submit(oracle *world, oracle_call *call);
/* Calls queued or running. */
uint32_t oracle_load(const oracle *world, uint32_t shard, uint32_t replica);

/* oracle_legs.c */
void oracle_send_leg(oracle *world, oracle_leg leg);

/* oracle_requests.c */
void oracle_start_request(oracle *world, oracle_request *request);

#endif
