/* A results folder's scenario.yaml gives the same results again, on any number of threads. */
#include "support/simulate.h"

static const char *result(const char *folder, const char *name)
{
    const char *const text =
        file_content(scratch_path(sp_format(scratch_arena(), "%s/%s", folder, name)));
    assert_non_null(text);
    return text;
}

static void assert_runs_again(const char *yaml)
{
    static const char *const files[] = {"summary.csv", "variants.csv", "shards.csv",
                                        "tenants.csv", "latency.csv",  "timeline.csv",
                                        "heatmap.csv", "verdict.csv"};
    scratch_file("s.yaml", yaml);
    assert_string_equal(
        RUN("run", "s.yaml", "--quiet", "--no-plots", "--out", "a", "--threads", "1").err, "");
    assert_string_equal(
        RUN("run", "a/scenario.yaml", "--quiet", "--no-plots", "--out", "b", "--threads", "3").err,
        "");
    for (size_t i = 0; i < SP_COUNT(files); i++)
        assert_string_equal(result("a", files[i]), result("b", files[i]));
    assert_contains(RUN("check", "s.yaml").out, result("a", "scenario.yaml"));
}

#define CLUSTER "cluster: {shards: 4, service: {p50: 1ms, p99: 4ms}}\n"
#define BRIEF "duration: 1s\nreplications: 3\n"

TEST(with_files_and_traces)
{
    scratch_file("t.csv", "key,load\na,5\nb,2\nc,3\nd,1\n");
    scratch_file("u.csv", "key,load\na,1\nb,2\nc,9\nd,1\n");
    scratch_file("trace.csv", "time,tenant\n0.1,a\n0.5,b\n0.7,c\n1.5,d\n");
    assert_runs_again(CLUSTER BRIEF "workload: {rate: 200/s}\ntenants: {columns: {key: key, load: "
                                    "load}}\nsweep: {tenants.file: [t.csv, u.csv]}");
    assert_runs_again(CLUSTER "compare: [range, hash]\nworkload: {trace: {file: trace.csv, "
                              "columns: {time: time, tenant: tenant}}}");
}

TEST(with_a_variant_that_deletes_by_path)
{
    assert_runs_again(CLUSTER BRIEF "workload: {rate: 200/s, queries: {w: {share: 1, kind: "
                                    "write}}}\ncompare: {a: {}, b: {workload.queries: null}}");
}

TEST(with_any_two_variants)
{
    static const char *const changes[] = {
        "null",
        "{tenants: null}",
        "{tenants.zipf: 1, tenants: {top: [20%]}}",
        "{workload.queries: {w: {kind: write, share: 1}}}",
        "{workload: {queries: {read: {share: 50%}, x.y: {share: 50%, fanout: all}}}}",
        "{cluster.replicas: 3, cluster.replication: leaderless}",
        "{placement.strategy: shuffle, placement.size: 3}",
        "{placement: {strategy: directory}, placement.lookup: {time: 1ms}}",
    };
    static const char *const sweeps[] = {
        "null", "{cluster.workers: [1, unlimited]}",
        "{cluster.service: [1ms, {type: exponential, mean: 1ms}]}"};
    for (size_t a = 0; a < SP_COUNT(changes); a++)
        for (size_t b = 0; b < a; b++)
            assert_runs_again(sp_format(
                scratch_arena(),
                CLUSTER BRIEF
                "workload: {rate: 200/s}\ntenants: {count: 50}\ncompare: {a: %s, b: %s}\nsweep: %s",
                changes[a], changes[b], sweeps[(a + b) % SP_COUNT(sweeps)]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_files_and_traces),
        cmocka_unit_test(with_a_variant_that_deletes_by_path),
        cmocka_unit_test(with_any_two_variants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
