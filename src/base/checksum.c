#include "base/checksum.h"

#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

bool sp_file_checksum(const char *path, uint64_t *checksum, sp_error *error)
{
    struct stat status;
    *checksum = 0;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return true;
    FILE *const file = fopen(path, "rb");
    if (!file) return sp_fail(error, (sp_pos){.file = path}, "cannot read it: %s", strerror(errno));
    XXH64_state_t *const state = sp_allocated(XXH64_createState());
    XXH64_reset(state, 0);
    char block[1 << 16];
    for (size_t length; (length = fread(block, 1, sizeof block, file));)
        XXH64_update(state, block, length);
    *checksum = XXH64_digest(state);
    XXH64_freeState(state);
    const bool whole = !ferror(file) || sp_fail(error, (sp_pos){.file = path}, "cannot read it: %s",
                                                strerror(errno));
    fclose(file);
    return whole;
}
