/* A slow simulator that the engine is held to. It never looks ahead: calls stand in real queues,
 * and every end and answer is an event. It shares the engine's arrivals, legs, draws and rules of
 * choice, and none of its queueing or waiting. It never drops a request. */
#ifndef TESTS_SUPPORT_ORACLE_H
#define TESTS_SUPPORT_ORACLE_H

#include "sim/engine.h"

/* As sp_simulate. */
bool oracle_simulate(const sp_model *model, uint32_t replication, const sp_sink *sink,
                     sp_error *error);

#endif
