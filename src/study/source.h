/* A scenario as read from its file, with the changes that the user asks for on top. */
#ifndef SP_STUDY_SOURCE_H
#define SP_STUDY_SOURCE_H

#include "scenario/node.h"

#include <stdint.h>

typedef struct sp_scenario {
    sp_arena arena;
    const char *path;   /* NULL if it did not come from a file */
    const char *folder; /* that its paths start from, or NULL */
    uint64_t checksum;
    const sp_node *tree;
} sp_scenario;

/* Both return NULL on an error. */
sp_scenario *sp_scenario_load(const char *path, sp_error *error);
sp_scenario *sp_scenario_parse(const char *yaml, const char *name, sp_error *error);
void sp_scenario_free(sp_scenario *scenario);

/* "path=value", "a,b,c" and "path=a,b,c". A failure leaves the scenario as it was. */
bool sp_scenario_set(sp_scenario *scenario, const char *assignment, sp_error *error);
bool sp_scenario_compare(sp_scenario *scenario, const char *names, sp_error *error);
bool sp_scenario_sweep(sp_scenario *scenario, const char *assignment, sp_error *error);

/* Whether a value came from sp_scenario_set. */
bool sp_was_set(const sp_node *node);

#endif
