#include "support/simulate.h"

static const char yaml[] =
    "{cluster: {shards: 2, workers: unlimited, service: 1ms}, workload: {rate: 100/s}}";

TEST(a_scenario_is_changed_run_read_and_written)
{
    sp_error error;
    sp_scenario *const scenario = sp_scenario_parse(yaml, "text", &error);
    assert_true(sp_scenario_set(scenario, "slo=[p99 < 2ms]", &error));
    assert_false(sp_scenario_set(scenario, "slo.9=x", &error));
    assert_true(sp_scenario_compare(scenario, "range,hash", &error));
    assert_true(sp_scenario_sweep(scenario, "cluster.network=0ms,4ms", &error));
    sp_results *const results = sp_run(scenario, 2, &error);
    sp_scenario_free(scenario);
    assert_int_equal(sp_results_variant_count(results), 4);
    assert_null(sp_results_variant_name(results, 4));
    assert_near(estimate_of(results, "hash cluster.network=4ms", NULL, "mean").value, 5, 1e-6);
    assert_true(sp_results_meet_slo(results));
    assert_true(sp_results_write(results, scratch_path("out"), false, &error));
    assert_contains(file_content(scratch_path("out/summary.csv")), "variant,query,metric,");
    sp_results_free(results);
}

TEST(an_unknown_name_is_an_error_with_a_suggestion)
{
    const sp_results *const results = simulate("%s", yaml);
    sp_estimate estimate;
    sp_error error;
    assert_false(sp_results_metric(results, "bsae", NULL, "mean", &estimate, &error));
    assert_contains(error.message, "did you mean 'base'?");
    assert_false(sp_results_metric(results, NULL, "raed", "mean", &estimate, &error));
    assert_contains(error.message, "did you mean 'read'?");
    assert_false(sp_results_metric(results, NULL, NULL, "maen", &estimate, &error));
    assert_contains(error.message, "did you mean 'mean'?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scenario_is_changed_run_read_and_written),
        cmocka_unit_test(an_unknown_name_is_an_error_with_a_suggestion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
