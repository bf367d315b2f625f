/* Binding and variants, through whole scenarios. */
#include "support/simulate.h"

#define SMALL "cluster: {shards: 2, service: 1ms}\nworkload: {rate: 100/s}\nduration: 1s\n"

TEST(an_error_names_the_place_the_cause_and_the_cure)
{
    static const char *const cases[][2] = {
        {"tenants: {cuont: 5}",
         "test.yaml:4:11: unknown key 'cuont' in tenants; did you mean 'count'?"},
        {"shards: 5", "it belongs under cluster"},
        {"tenants.count: 5", "nest the keys"},
        {"warmup: 5", "test.yaml:4:9: warmup: '5' has no unit"},
        {"duration: 2s", "test.yaml:4:1: the key 'duration' is repeated"},
        {"tenants: {top: [5]}", "a percentage ends in %"},
        {"tenants: {count: 10,000}", "a comma ends a value here"},
        {"tenants: {count: 51M}", "at most 50,000,000"},
        {"placement: {size: 2}", "write strategy: shuffle"},
        {"compare: [hash, hash]", "each name once"},
        {"compare: {a: {name: b}}", "a variant cannot change 'name'"},
        {"compare: {a: {}, b: {cluster.shards: 0}}", "(in variant b)"},
        {"sweep: {seed: [1, 1]}", "twice"},
        {"sweep: {seed: 1}", "needs a list"},
    };
    for (size_t i = 0; i < SP_COUNT(cases); i++)
        assert_contains(refusal_of(SMALL "%s", cases[i][0]), cases[i][1]);
}

TEST(a_sweep_multiplies_the_variants_and_its_last_path_changes_fastest)
{
    const sp_results *const results =
        simulate(SMALL "compare: [range, hash]\nsweep: {cluster.shards: [1, 2], seed: [7, 8, 9]}");
    assert_int_equal(sp_results_variant_count(results), 12);
    assert_string_equal(sp_results_variant_name(results, 1), "range cluster.shards=1 seed=8");
    assert_string_equal(sp_results_variant_name(results, 11), "hash cluster.shards=2 seed=9");
    assert_near(estimate_of(results, "hash cluster.shards=1 seed=7", NULL, "hot_share").value, 1,
                0);
}

TEST(a_sweep_may_not_undo_a_comparison)
{
    assert_contains(
        refusal_of(SMALL "compare: [range, hash]\nsweep: {placement.strategy: [shuffle]}"),
        "test.yaml:4:11: 'range' would have no effect");
}

TEST(null_in_a_sweep_means_without)
{
    const sp_results *const results = simulate(
        "cluster: {shards: 2, workers: unlimited, service: 1ms, pools: {a: {shards: 0, slowdown: "
        "2}}}\n"
        "workload: {rate: 100/s}\nsweep: {cluster.pools.b: [null, {shards: 1, slowdown: 9}]}");
    assert_near(value_of(results, "p99"), 2, 0.01);
    assert_near(estimate_of(results, sp_results_variant_name(results, 1), NULL, "p99").value, 9,
                0.05);
}

TEST(too_many_variants_and_too_deep_a_file_are_refused)
{
    const char *const ten = "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]";
    assert_contains(
        refusal_of(SMALL "sweep: {a: %s, b: %s, c: %s, d: %s, e: [1, 2]}", ten, ten, ten, ten),
        "20,000 variants");
    const char *deep = "x";
    for (int i = 0; i < 40; i++) deep = sp_format(scratch_arena(), "[%s]", deep);
    assert_contains(refusal_of(SMALL "slo: %s", deep), "32");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_names_the_place_the_cause_and_the_cure),
        cmocka_unit_test(a_sweep_multiplies_the_variants_and_its_last_path_changes_fastest),
        cmocka_unit_test(a_sweep_may_not_undo_a_comparison),
        cmocka_unit_test(null_in_a_sweep_means_without),
        cmocka_unit_test(too_many_variants_and_too_deep_a_file_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
