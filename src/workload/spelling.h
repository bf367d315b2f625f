/* The text of generated keys, worked out from a key's place in key order. */
#ifndef SP_WORKLOAD_SPELLING_H
#define SP_WORKLOAD_SPELLING_H

#include "workload/population.h"
#include "workload/tenants_spec.h"

typedef struct sp_spelling sp_spelling;

sp_spelling *sp_spelling_new(sp_arena *arena, const sp_tenants_spec *spec, uint64_t stream);
/* Where ids grow, places from the count on are those of inserts. */
sp_key sp_spell(const sp_spelling *spelling, uint64_t place, sp_key_buffer *buffer);
sp_key_order sp_spelling_order(const sp_spelling *spelling);
/* The digits of keys that go in text order, lowest first; else "". */
const char *sp_spelling_alphabet(const sp_spelling *spelling);

#endif
