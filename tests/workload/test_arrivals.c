#include "fixture.h"

static const char bursts[] = "{rate: 200/s, arrivals: {burst: 5, share: 10%, length: 200ms}}";

typedef struct moments {
    double mean, variance;
} moments;

static moments counts_by_window(requests all, double window, size_t windows)
{
    double *const counts = SP_NEW(scratch_arena(), double, windows);
    for (size_t i = 0; i < all.count; i++) counts[(size_t)(all.at[i].time / window)]++;
    moments found = {.mean = (double)all.count / (double)windows};
    for (size_t i = 0; i < windows; i++)
        found.variance += pow(counts[i] - found.mean, 2) / (double)(windows - 1);
    return found;
}

TEST(poisson_counts_vary_as_much_as_their_mean)
{
    const requests all = requests_of(traffic_of("rate: 1000/s"), 0, 0, 200 * SP_SECOND);
    const moments found = counts_by_window(all, 10, 20000);
    assert_near(found.mean, 10, 4 * sqrt(10.0 / 20000));
    assert_near(found.variance, 10, 4 * sqrt((10 + 2 * 100.0) / 20000));
}

TEST(even_arrivals_are_counted_exactly)
{
    static const struct {
        const char *rate;
        double duration;
        size_t count;
    } cases[] = {
        {"3/s", 1e3, 3}, {"100/min", 6e4, 100}, {"2600/s", 6e4, 156000}, {"7/h", 7.2e6, 14}};
    for (size_t i = 0; i < SP_COUNT(cases); i++) {
        const sp_traffic *const traffic =
            traffic_of(TEXT("{rate: %s, arrivals: even}", cases[i].rate));
        const requests all = requests_of(traffic, 0, cases[i].duration, cases[i].duration);
        assert_int_equal(all.early, cases[i].count);
        assert_int_equal(all.count - all.early, cases[i].count);
    }
}

/* A window of t has variance mean + 2 v T (t - T (1 - e^(-t/T))), where v is the variance of the
 * rate and T the chain's correlation time, length * (1 - share). */
TEST(bursts_keep_the_mean_and_add_the_known_variance)
{
    const double rate_variance = 0.1 * 0.9 * pow(1 - 0.2 * 0.5 / 0.9, 2);
    const double variance = 200 + 2 * rate_variance * 180 * (1000 - 180 * (1 - exp(-1000 / 180.0)));
    const requests all = requests_of(traffic_of(bursts), 0, 0, 5000 * SP_SECOND);
    const moments found = counts_by_window(all, SP_SECOND, 5000);
    assert_near(found.mean, 200, 4.5 * sqrt(variance / 5000));
    /* The counts' kurtosis is about 10. */
    assert_near(found.variance, variance, 4 * variance * sqrt(9.0 / 5000));
}

TEST(a_burst_is_under_way_at_time_zero_as_often_as_ever)
{
    const sp_traffic *const traffic = traffic_of("arrivals: {burst: 10, share: 10%, length: 1h}");
    size_t bursting = 0;
    for (uint32_t replication = 0; replication < 2000; replication++) {
        const requests all = requests_of(traffic, replication, 3, 3);
        bursting += all.count > 0;
        assert_int_equal(all.early > 0, all.count > all.early);
    }
    assert_binomial(bursting, 2000, 0.1);
}

TEST(the_warm_up_changes_nothing_after_it)
{
    static const char *const kinds[] = {"poisson", "even", "{burst: 4, share: 25%, length: 30ms}"};
    for (size_t kind = 0; kind < SP_COUNT(kinds); kind++) {
        const sp_traffic *const traffic =
            traffic_of(TEXT("{arrivals: %s, queries: {a: 30%%, b: 70%%}}", kinds[kind]));
        const requests plain = requests_of(traffic, 3, 0, 2000);
        assert_int_equal(plain.early, 0);
        for (int power = -1; power <= 5; power++) {
            const double warmup = 1.7 * pow(10, power);
            const requests warm = requests_of(traffic, 3, warmup, 2000);
            assert_int_equal(warm.count - warm.early, plain.count);
            assert_memory_equal(warm.at + warm.early, plain.at, plain.count * sizeof(request));
            /* The bursts' counts vary 136 times as much as their mean. */
            assert_near((double)warm.early, warmup, 4 * sqrt(136 * warmup));
        }
        assert_true(requests_of(traffic, 4, 0, 2000).at[0].stream != plain.at[0].stream);
    }
}

TEST(queries_are_drawn_by_share_whatever_the_tenant)
{
    const sp_traffic *const traffic =
        traffic_of("{tenants: {count: 2}, queries: {a: 80%, never: 0%, b: 20%}}");
    const requests all = requests_of(traffic, 0, 0, 100 * SP_SECOND);
    size_t counts[2][3] = {0};
    for (size_t i = 0; i < all.count; i++) counts[all.at[i].tenant][all.at[i].query]++;
    for (size_t tenant = 0; tenant < 2; tenant++)
        for (size_t query = 0; query < 3; query++)
            assert_binomial(counts[tenant][query], all.count, traffic->query_shares[query] / 2);
}

TEST(impossible_bursts_are_refused)
{
    assert_contains(refusal_of("arrivals: {burst: 11, share: 10%, length: 1s}"), "at most 1");
    assert_contains(refusal_of("arrivals: {burst: 2, share: 10%, length: 1ns}"), "arrivals.length");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(poisson_counts_vary_as_much_as_their_mean),
        cmocka_unit_test(even_arrivals_are_counted_exactly),
        cmocka_unit_test(bursts_keep_the_mean_and_add_the_known_variance),
        cmocka_unit_test(a_burst_is_under_way_at_time_zero_as_often_as_ever),
        cmocka_unit_test(the_warm_up_changes_nothing_after_it),
        cmocka_unit_test(queries_are_drawn_by_share_whatever_the_tenant),
        cmocka_unit_test(impossible_bursts_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
