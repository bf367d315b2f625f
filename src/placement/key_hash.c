#include "placement/key_hash.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <xxhash.h>

typedef struct hash_function {
    bool (*compute)(sp_key key, uint64_t *hash);
    bool scatters;     /* neighbouring keys get unrelated values */
    const char *takes; /* what a key must be, if `compute` can fail */
} hash_function;

static bool xxh64(sp_key key, uint64_t *hash)
{
    *hash = XXH64(key.text, key.length, 0);
    return true;
}

/* A negative number is its two's complement. */
static bool identity(sp_key key, uint64_t *hash)
{
    const bool negative = *key.text == '-';
    if (!isdigit((unsigned char)key.text[negative || *key.text == '+'])) return false;
    char *end = NULL;
    errno = 0;
    *hash = negative ? (uint64_t)strtoll(key.text, &end, 10) : strtoull(key.text, &end, 10);
    return errno == 0 && end == key.text + key.length;
}

/* One line a function: its name, then its hash_function. */
#define HASHES(X)                       \
    X("xxh64", xxh64, .scatters = true) \
    X("identity", identity, .takes = "a whole number that fits in 64 bits")

#define NAME(name, ...) name,
#define FUNCTION(name, ...) {.compute = __VA_ARGS__},

const char *const sp_key_hash_words[] = {HASHES(NAME) NULL};
static const hash_function functions[] = {HASHES(FUNCTION)};

bool sp_hash_key(const sp_value *setting, sp_key key, uint64_t *hash, sp_error *error)
{
    const hash_function *const function = &functions[setting->word];
    if (function->compute(key, hash)) return true;
    return sp_fail(error, setting->pos,
                   "key '%.80s' is not %s, as hash: %s needs; write hash: " SP_DEFAULT_HASH,
                   key.text, function->takes, sp_key_hash_words[setting->word]);
}

bool sp_hash_key_below(const sp_value *setting, sp_key key, uint32_t count, uint32_t *index,
                       sp_error *error)
{
    uint64_t hash = 0;
    if (!sp_hash_key(setting, key, &hash, error)) return false;
    *index = (uint32_t)(hash % count);
    return true;
}

bool sp_hash_is_blind(const sp_value *setting, const sp_population *keys)
{
    return functions[setting->word].scatters || (keys && keys->order_is_random);
}
