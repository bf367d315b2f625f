/* The functions that turn a key into a number, and the `hash` setting that picks one. */
#ifndef SP_PLACEMENT_KEY_HASH_H
#define SP_PLACEMENT_KEY_HASH_H

#include "workload/population.h"

/* The names of the hash functions, ending with NULL. */
extern const char *const sp_key_hash_words[];

/* The row of a spec's `hash` member, but for its default and its help. */
#define SP_HASH_FIELD(type) SP_FIELD(type, hash), .words = sp_key_hash_words, .flags = SP_CARRIED
#define SP_DEFAULT_HASH "xxh64"

/* `setting` is a value of that row. Fails on a key that the function does not take. */
bool sp_hash_key(const sp_value *setting, sp_key key, uint64_t *hash, sp_error *error);
/* The hash modulo `count`. */
bool sp_hash_key_below(const sp_value *setting, sp_key key, uint32_t count, uint32_t *index,
                       sp_error *error);
/* Whether a key's hash says nothing of its load. `keys` may be NULL. */
bool sp_hash_is_blind(const sp_value *setting, const sp_population *keys);

/* Whether the key is a whole number that fits in 64 bits, or in a signed 64. A negative one gives
 * its two's complement. */
bool sp_integer_key(sp_key key, uint64_t *value);
bool sp_signed_integer_key(sp_key key, uint64_t *value);

#endif
