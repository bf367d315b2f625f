/* The clock. Events wait in a skew heap. */
#include "support/oracle_parts.h"

#include <assert.h>

typedef struct oracle_event {
    double time;
    oracle_turn turn;
    uint64_t sequence;
    oracle_action *action;
    void *subject;
    struct oracle_event *left, *right;
} oracle_event;

static bool comes_before(const oracle_event *a, const oracle_event *b)
{
    if (a->time != b->time) return a->time < b->time;
    if (a->turn.request != b->turn.request) return a->turn.request < b->turn.request;
    if (a->turn.leg != b->turn.leg) return a->turn.leg < b->turn.leg;
    return a->sequence < b->sequence;
}

static oracle_event *merged(oracle_event *a, oracle_event *b)
{
    if (!a || !b) return a ? a : b;
    if (comes_before(b, a)) return merged(b, a);
    oracle_event *const rest = merged(a->right, b);
    a->right = a->left;
    a->left = rest;
    return a;
}

void oracle_at(oracle *world, double time, oracle_turn turn, oracle_action *action, void *subject)
{
    assert(time >= world->now);
    oracle_event *const event = SP_NEW(&world->arena, oracle_event, 1);
    *event = (oracle_event){time, turn, world->events_made++, action, subject, NULL, NULL};
    world->events = merged(world->events, event);
}

void oracle_after(oracle *world, double delay, oracle_turn turn, oracle_action *action,
                  void *subject)
{
    oracle_at(world, world->now + delay, turn, action, subject);
}

bool oracle_take_event(oracle *world)
{
    const oracle_event *const event = world->events;
    if (!event) return false;
    world->events = merged(event->left, event->right);
    world->now = event->time;
    event->action(world, event->subject);
    return true;
}

bool oracle_is_measuring(const oracle *world)
{
    return world->now >= 0 && world->now < world->model->duration;
}

uint32_t oracle_interval(const oracle *world)
{
    const sp_model *const model = world->model;
    uint32_t interval = model->intervals - 1;
    while (model->duration * interval / model->intervals > world->now) interval--;
    return interval;
}
