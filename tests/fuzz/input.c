#include "input.h"

#include <stdlib.h>
#include <unistd.h>

void require(bool holds, const char *condition)
{
    if (holds) return;
    fprintf(stderr, "this does not hold: %s\n", condition);
    abort();
}

void require_refusal(const sp_error *error)
{
    REQUIRE(error->status == SP_BAD_INPUT);
    REQUIRE(*error->message);
}

static char path[] = "/tmp/shardplan-fuzz-XXXXXX";

static void remove_file(void)
{
    unlink(path);
}

const char *input_file(const uint8_t *data, size_t size)
{
    static int file = -1;
    if (file < 0) {
        file = mkstemp(path);
        atexit(remove_file);
    }
    REQUIRE(pwrite(file, data, size, 0) == (ssize_t)size && ftruncate(file, (off_t)size) == 0);
    return path;
}
