/* Prints the p99 latency of each variant of a scenario. */
#include <shardplan/shardplan.h>
#include <stdio.h>

int main(int count, char **words)
{
    if (count != 2) {
        fputs("usage: example SCENARIO\n", stderr);
        return SP_BAD_INPUT;
    }
    sp_error error = {0};
    sp_scenario *const scenario = sp_scenario_load(words[1], &error);
    sp_results *const results = scenario ? sp_run(scenario, 0, &error) : NULL;
    for (size_t i = 0; results && i < sp_results_variant_count(results); i++) {
        const char *const name = sp_results_variant_name(results, i);
        sp_estimate p99;
        if (!sp_results_metric(results, name, NULL, "p99", &p99, &error)) break;
        printf("%s: %.1f ms\n", name, p99.value);
    }
    if (error.status != SP_OK) fprintf(stderr, "%s\n", error.message);
    sp_results_free(results);
    sp_scenario_free(scenario);
    return (int)error.status;
}
