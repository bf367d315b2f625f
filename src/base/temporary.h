/* Temporary files that go away when they are closed. Unlike tmpfile, these heed TMPDIR. */
#ifndef SP_BASE_TEMPORARY_H
#define SP_BASE_TEMPORARY_H

#include "base/error.h"

#include <stdio.h>

/* Open for writing and reading. Returns NULL with the cause in errno. */
FILE *sp_temporary_file(void);
/* Says that `what` cannot be kept there, for the cause in errno. Returns false. */
bool sp_temporary_file_failed(const char *what, sp_error *error);

#endif
