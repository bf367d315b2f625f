/* Checksums that tell whether a file has changed. */
#ifndef SP_BASE_CHECKSUM_H
#define SP_BASE_CHECKSUM_H

#include "base/error.h"

#include <stdint.h>

/* XXH64, as `xxhsum` prints it. What is not a regular file, such as a pipe, is left unread: 0. */
bool sp_file_checksum(const char *path, uint64_t *checksum, sp_error *error);

#endif
