#include "stats/random.h"

#include <string.h>
#include <xxhash.h>

uint64_t sp_stream(uint64_t seed, const char *purpose)
{
    return XXH64(purpose, strlen(purpose), seed);
}
