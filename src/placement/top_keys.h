/* A `top` setting picks the largest keys: a number of them or, with %, a share of them. */
#ifndef SP_PLACEMENT_TOP_KEYS_H
#define SP_PLACEMENT_TOP_KEYS_H

#include "base/field.h"

#include <stdint.h>

/* For the check of a block with such a row, which is SP_TEXT. `path` names it in the message. */
bool sp_top_check(const sp_value *top, const char *path, sp_error *error);
/* How many of so many keys a checked value picks: at least one, and at most all. */
uint32_t sp_top_count(const sp_value *top, uint32_t keys);

#endif
