/* What the fuzz targets share. */
#ifndef TESTS_FUZZ_INPUT_H
#define TESTS_FUZZ_INPUT_H

#include "base/error.h"
#include "base/text.h"

#include <stdint.h>

// NOLINTNEXTLINE(readability-identifier-naming)
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) require(condition, #condition)
void require(bool holds, const char *condition);
/* A refusal blames the input, and says something. */
void require_refusal(const sp_error *error);

/* The path of a private file that holds these bytes until the next call. */
const char *input_file(const uint8_t *data, size_t size);

#endif
