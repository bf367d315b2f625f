#include "support/simulate.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static sp_results **kept;
static size_t kept_count, kept_capacity;

static sp_results *run_text(sp_error *error, const char *format, va_list arguments) SP_PRINTF(2, 0);

static sp_results *run_text(sp_error *error, const char *format, va_list arguments)
{
    sp_builder yaml;
    vfprintf(sp_builder_open(&yaml), format, arguments);
    sp_scenario *const scenario =
        sp_scenario_parse(sp_builder_close(&yaml, scratch_arena()), "test.yaml", error);
    sp_results *const results = scenario ? sp_run(scenario, 0, error) : NULL;
    sp_scenario_free(scenario);
    SP_RESERVE(kept, kept_count, kept_capacity);
    kept[kept_count++] = results;
    return results;
}

const sp_results *simulate(const char *format, ...)
{
    sp_error error;
    va_list arguments;
    va_start(arguments, format);
    const sp_results *const results = run_text(&error, format, arguments);
    va_end(arguments);
    if (!results) fail_msg("%s", error.message);
    return results;
}

const char *refusal_of(const char *format, ...)
{
    sp_error error = {0};
    va_list arguments;
    va_start(arguments, format);
    assert_null(run_text(&error, format, arguments));
    va_end(arguments);
    assert_int_equal(error.status, SP_BAD_INPUT);
    return sp_format(scratch_arena(), "%s", error.message);
}

sp_estimate estimate_of(const sp_results *results, const char *variant, const char *query,
                        const char *metric)
{
    sp_estimate estimate = {0};
    sp_error error;
    if (!sp_results_metric(results, variant, query, metric, &estimate, &error))
        fail_msg("%s", error.message);
    return estimate;
}

double value_of(const sp_results *results, const char *metric)
{
    return estimate_of(results, NULL, NULL, metric).value;
}

static void redirect(int stream, const char *path, int flags)
{
    if (dup2(open(path, flags | O_CLOEXEC, 0600), stream) < 0) _exit(127);
}

static const char *output_of(pid_t child, const char *stream)
{
    return scratch_path(sp_format(scratch_arena(), ".%s-%ld", stream, (long)child));
}

pid_t start_program(void (*prepare)(void), const char *const *arguments)
{
    const char *const folder = scratch_path("");
    size_t count = 0;
    while (arguments[count]) count++;
    char **const words = SP_NEW(scratch_arena(), char *, count + 2);
    for (size_t i = 0; i <= count; i++)
        words[i] = sp_format(scratch_arena(), "%s", i ? arguments[i - 1] : PROGRAM);
    const pid_t child = fork();
    if (child == 0) {
        redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
        redirect(STDOUT_FILENO, output_of(getpid(), "stdout"), O_WRONLY | O_CREAT | O_TRUNC);
        redirect(STDERR_FILENO, output_of(getpid(), "stderr"), O_WRONLY | O_CREAT | O_TRUNC);
        if (prepare) prepare();
        if (chdir(folder) == 0) execv(PROGRAM, words);
        _exit(127);
    }
    assert_true(child > 0);
    return child;
}

program_run finish_program(pid_t child)
{
    int status = 0;
    struct rusage usage;
    assert_int_equal(wait4(child, &status, 0, &usage), child);
    return (program_run){WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
                         file_content(output_of(child, "stdout")),
                         file_content(output_of(child, "stderr")), usage.ru_maxrss};
}

program_run run_program(const char *const *arguments)
{
    return finish_program(start_program(NULL, arguments));
}
