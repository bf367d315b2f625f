/* A machine: a line of calls in front of a count of workers. */
#include "support/oracle_parts.h"

static void start_queued_calls(oracle *world, oracle_machine *machine);

static void end_call(oracle *world, void *subject)
{
    oracle_call *const call = subject;
    oracle_machine *const machine = &world->machines[call->machine];
    machine->running--;
    start_queued_calls(world, machine);
    call->on_end(world, call);
}

static void start_queued_calls(oracle *world, oracle_machine *machine)
{
    while (machine->queued &&
           (machine->workers == SP_UNLIMITED || machine->running < machine->workers)) {
        oracle_call *const call = machine->first;
        machine->first = call->next_in_queue;
        machine->queued--;
        machine->running++;
        oracle_after(world, call->service, ORACLE_ENDING, end_call, call);
    }
}

void oracle_submit(oracle *world, oracle_call *call)
{
    if (oracle_is_measuring(world)) {
        const size_t interval = oracle_interval(world);
        world->work[interval * world->model->cluster.machines + call->machine] += call->service;
    }
    oracle_machine *const machine = &world->machines[call->machine];
    *(machine->queued++ ? &machine->last->next_in_queue : &machine->first) = call;
    machine->last = call;
    start_queued_calls(world, machine);
}

uint32_t oracle_load(const oracle *world, uint32_t shard, uint32_t replica)
{
    const oracle_machine *const machine =
        &world->machines[world->model->cluster.shard[shard].first + replica];
    return machine->queued + machine->running;
}

void oracle_build_machines(oracle *world)
{
    const sp_cluster *const cluster = &world->model->cluster;
    world->machines = SP_NEW(&world->arena, oracle_machine, cluster->machines);
    world->work =
        SP_NEW(&world->arena, double, (size_t)cluster->machines * world->model->intervals);
    for (const sp_shard *shard = cluster->shard; shard < cluster->shard + cluster->shards; shard++)
        for (uint32_t r = 0; r < shard->pool->replicas; r++)
            world->machines[shard->first + r].workers = shard->pool->workers;
}
