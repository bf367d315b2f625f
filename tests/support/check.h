/* cmocka, and the assertions and scratch files that the suites share. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include "base/text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* cmocka.h needs the headers above. */
#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Fails on NaN, unlike assert_float_equal. */
#define assert_near(actual, expected, tolerance) \
    check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_near(double actual, double expected, double tolerance, const char *what,
                const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* Memory, and a path in a private folder. Both last until the suite exits. */
sp_arena *scratch_arena(void);
const char *scratch_path(const char *name);
/* Writes a scratch file and returns its path. */
const char *scratch_file(const char *name, const char *content);
/* A file's content, or NULL if there is no such file. */
const char *file_content(const char *path);
/* The path of a real-world sample that the repository does not hold. Skips the test without it. */
const char *sample_file(const char *name);

#endif
