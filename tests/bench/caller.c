/* Runs a scenario through the C API on one thread: caller FILE [--set PATH=VALUE]... */
#include <shardplan/shardplan.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    sp_error error = {SP_BAD_INPUT, "usage: caller FILE [--set PATH=VALUE]..."};
    sp_scenario *const scenario = argc > 1 ? sp_scenario_load(argv[1], &error) : NULL;
    bool ready = scenario != NULL;
    for (int i = 3; ready && i < argc; i += 2) ready = sp_scenario_set(scenario, argv[i], &error);
    sp_results *const results = ready ? sp_run(scenario, 1, &error) : NULL;
    sp_estimate p99;
    if (!results || !sp_results_metric(results, NULL, NULL, "p99", &p99, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return (int)error.status;
    }
    printf("%g\n", p99.value);
    sp_results_free(results);
    sp_scenario_free(scenario);
    return 0;
}
