#include "base/temporary.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *temporary_folder(void)
{
    const char *const folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

FILE *sp_temporary_file(void)
{
    sp_arena arena = {0};
    char *const path = sp_format(&arena, "%s/shardplan-XXXXXX", temporary_folder());
    const int descriptor = mkostemp(path, O_CLOEXEC);
    const int cause = errno;
    if (descriptor >= 0) unlink(path);
    sp_arena_free(&arena);
    errno = cause;
    return descriptor < 0 ? NULL : sp_allocated(fdopen(descriptor, "w+"));
}

bool sp_temporary_file_failed(const char *what, sp_error *error)
{
    const char *const cause = strerror(errno);
    return sp_fail_system(
        error, "cannot keep %s in a temporary file in %s: %s; set TMPDIR to a folder with room",
        what, temporary_folder(), cause);
}
