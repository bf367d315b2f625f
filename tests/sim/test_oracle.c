/* The engine against the oracle: every call, every answer, and the work offered. */
#include "support/check.h"
#include "support/oracle.h"
#include "support/oracle_log.h"
#include "support/oracle_scenario.h"

#include <stdlib.h>

/* Returns the number of calls compared. */
static size_t assert_agreement(const char *yaml)
{
    sp_study *const study = prepared_study(yaml);
    const sp_model *const model = study->cases[0].model;
    run_log engine;
    run_log oracle;
    const sp_sink engine_sink = run_log_open(&engine, model);
    const sp_sink oracle_sink = run_log_open(&oracle, model);
    sp_error error;
    assert_true(sp_simulate(model, model->replications - 1, &engine_sink, &error));
    assert_true(oracle_simulate(model, model->replications - 1, &oracle_sink, &error));
    const char *const difference = run_log_difference(&engine, &oracle);
    const size_t calls = oracle.call_count;
    run_log_free(&engine);
    run_log_free(&oracle);
    sp_study_free(study);
    if (difference) {
        fputs(yaml, stderr);
        fail_msg("\n%s", difference);
    }
    return calls;
}

/* SHARDPLAN_SCENARIOS asks for a longer search. */
TEST(random_scenarios_agree)
{
    const char *const wanted = getenv("SHARDPLAN_SCENARIOS");
    const size_t scenarios = wanted ? strtoul(wanted, NULL, 10) : 300;
    size_t calls = 0;
    for (uint32_t seed = 1; seed <= scenarios; seed++)
        calls += assert_agreement(random_scenario(seed));
    assert_true(calls > 200 * scenarios);
}

TEST(a_trace_agrees_though_its_requests_tie_and_end)
{
    sp_builder rows;
    FILE *const out = sp_builder_open(&rows);
    fputs("time,tenant,query\n", out);
    for (int i = 0; i < 600; i++)
        fprintf(out, "%d.5,t%d,%s\n", i / 4, i * i % 11, i % 3 ? "get" : "put");
    const char *const path = scratch_file("trace.csv", sp_builder_close(&rows, scratch_arena()));
    const size_t calls = assert_agreement(
        sp_format(scratch_arena(),
                  "cluster: {shards: 2, replicas: 3, service: 1ms, network: 1ms, write_quorum: 2,\n"
                  "          read_from: least-loaded}\n"
                  "placement: {strategy: directory, lookup: {time: 2ms, cache_hit: 50%%}}\n"
                  "workload:\n"
                  "  trace: {file: '%s', time_unit: ms, columns: {time: time, tenant: tenant, "
                  "query: query}}\n"
                  "  queries: {get: {}, put: {kind: write}}\n",
                  path));
    assert_int_equal(calls, 400 + 3 * 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_scenarios_agree),
        cmocka_unit_test(a_trace_agrees_though_its_requests_tie_and_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
