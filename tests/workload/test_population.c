#include "fixture.h"

static const sp_population *tenants_of(const char *settings)
{
    return traffic_of(TEXT("tenants: {%s}", settings))->tenants;
}

static const char *file_yaml(const char *content, const char *settings)
{
    return TEXT("tenants: {file: '%s', %s}", scratch_file("tenants.csv", content), settings);
}

static const sp_population *tenants_in(const char *content, const char *settings)
{
    return traffic_of(file_yaml(content, settings))->tenants;
}

static uint32_t below(const sp_population *keys, const char *bound)
{
    uint32_t count = 0;
    sp_error error;
    assert_true(sp_population_below(keys, &(sp_value){.text = bound}, &count, &error));
    return count;
}

static void assert_sound(const sp_population *keys)
{
    double sum = 0;
    double position = 0;
    for (uint32_t i = 0; i < keys->count; i++) {
        sum += keys->share[i];
        assert_true(i == 0 || keys->share[i] <= keys->share[i - 1]);
        uint32_t rank = 0;
        assert_true(sp_population_find(keys, key_of(keys, i), &rank));
        assert_int_equal(rank, i);
        assert_true(sp_population_position(keys, keys->in_order[i]) >= position);
        position = sp_population_position(keys, keys->in_order[i]);
    }
    assert_near(sum, 1, 1e-10);
}

static const char *keys_in_order(const sp_population *keys)
{
    const char *text = key_of(keys, keys->in_order[0]);
    for (uint32_t i = 1; i < keys->count; i++)
        text = TEXT("%s %s", text, key_of(keys, keys->in_order[i]));
    return text;
}

TEST(zipf_gives_the_known_top_shares)
{
    assert_near(tenants_of("count: 1M, zipf: 0.99")->share[0], 0.0650, 5e-5);
    const sp_traffic *const traffic = traffic_of("tenants: {count: 1000, zipf: 0.99}");
    assert_near(traffic->tenants->share[0], 0.1294, 5e-5);
    const requests all = requests_of(traffic, 0, 0, 200 * SP_SECOND);
    size_t top = 0;
    for (size_t i = 0; i < all.count; i++) top += all.at[i].tenant == 0;
    assert_binomial(top, all.count, 0.1294);
}

TEST(the_rest_continue_at_the_next_rank)
{
    const sp_population *const keys = tenants_of("count: 3, zipf: 1, top: [50%]");
    assert_near(keys->share[0], 0.5, 0);
    assert_near(keys->share[1], 0.3, 1e-15);
    assert_near(keys->share[2], 0.2, 1e-15);
    assert_near(tenants_of("count: 3, zipf: 1, top: [10%]")->share[2], 0.1, 0);
}

TEST(generated_keys_are_sound)
{
    static const char *const tops[] = {"[]", "[0.1%, 30%, 2%]", "[100%]", "[10%, 20%, 70%]"};
    static const char *const exponents[] = {"0", "0.5", "1", "3", "5000"};
    static const char *const places[] = {"random", "first", "last"};
    for (size_t i = 0; i < 60; i++) {
        assert_sound(tenants_of(TEXT("count: %zu, top: %s, zipf: %s, hottest: %s", 4 + i * i / 4,
                                     tops[i % 4], exponents[i % 5], places[i % 3])));
    }
    assert_sound(tenants_of("count: 1"));
}

TEST(hottest_places_the_large_keys)
{
    assert_string_equal(key_of(tenants_of("count: 50, zipf: 1, hottest: first"), 0), "1");
    const sp_population *keys = tenants_of("count: 50, zipf: 1, hottest: last");
    assert_string_equal(key_of(keys, 0), "50");
    assert_false(keys->order_is_random);
    assert_int_equal(below(keys, "10"), 9);
    assert_false(sp_population_find(keys, "07", &(uint32_t){0}));
    assert_false(sp_population_find(keys, "51", &(uint32_t){0}));
    size_t lowest = 0;
    for (int seed = 0; seed < 400; seed++) {
        keys = traffic_of(TEXT("{seed: %d, tenants: {count: 4, zipf: 1}}", seed))->tenants;
        lowest += keys->in_order[0] == 0;
    }
    assert_binomial(lowest, 400, 0.25);
}

TEST(settings_that_cannot_hold_are_refused)
{
    assert_contains(refusal_of("tenants: {top: [60%, 50%]}"), "110%");
    assert_contains(refusal_of("tenants: {count: 1, top: [6%, 5%]}"), "count is 1");
    assert_contains(refusal_of("tenants: {count: 2, top: [6%, 5%]}"), "every key");
    assert_contains(refusal_of("tenants: {encoding: latin1}"), "tenants.encoding");
    assert_contains(refusal_of(file_yaml("key\na\n", "zipf: 1")), "tenants.zipf");
    assert_contains(refusal_of(file_yaml("key\na\n", "size_unit: MB")), "size_unit");
    assert_contains(refusal_of(file_yaml("key,size\na,1\n", "size_unit: yd")), "'yd'");
}

TEST(repeated_keys_add_up)
{
    const char *const content = "Key,Load,Size\na,1,10\nb,3,30\na,4,0\n";
    assert_near(tenants_in(content, "")->bytes, 0, 0);
    const sp_population *const keys = tenants_in(content, "size_unit: MB");
    assert_int_equal(keys->count, 2);
    assert_string_equal(key_of(keys, 0), "a");
    assert_near(keys->share[0], 0.625, 0);
    assert_near(keys->size[0], 0.25, 0);
    assert_near(keys->bytes, 40e6, 0);
}

TEST(the_order_of_rows_changes_nothing)
{
    static const char *const rows[] = {"b,0.1", "b,0.2", "b,0.3", "a,0.6", "Total,1.8", "c,0.6"};
    const char *expected = NULL;
    for (size_t turn = 0; turn < 12; turn++) {
        const char *content = "key,load";
        for (size_t i = 0; i < 6; i++)
            content = TEXT("%s\n%s", content, rows[(turn + (turn < 6 ? i : 5 * i)) % 6]);
        const sp_population *const keys = tenants_in(content, "");
        assert_int_equal(keys->count, 3);
        const char *const found =
            TEXT("%s %s %a %a", key_of(keys, 0), key_of(keys, 1), keys->share[0], keys->share[2]);
        if (!expected) expected = found;
        assert_string_equal(found, expected);
    }
}

TEST(a_totals_row_is_not_a_tenant)
{
    assert_int_equal(tenants_in("key,load\na,5\nb,3\n,8\n", "")->count, 2);
    assert_int_equal(tenants_in("key,load\na,5\nSum,1\nb,3\nGrand Total,9\n", "")->count, 3);
    const char *const stale = "key,load\na,5\nb,3\nTotal,7\n";
    assert_contains(refusal_of(file_yaml(stale, "")), "tenants.csv:4: 'Total' may be");
    assert_int_equal(tenants_in(stale, "totals: skip")->count, 2);
    assert_int_equal(tenants_in(stale, "totals: keep")->count, 3);
    assert_contains(refusal_of(file_yaml("key\na\nTotal\n", "")), "totals: skip");
}

TEST(bad_files_are_refused)
{
    assert_contains(refusal_of(file_yaml("key,load\na,1\nb,-2\n", "")), "tenants.csv:3");
    assert_contains(refusal_of(file_yaml("key,load\na,1\nb,\n", "")), "tenants.csv:3");
    assert_contains(refusal_of(file_yaml("key,load\na,9\n,2\n", "")), "key is empty");
    assert_contains(refusal_of(file_yaml("key,load\na,0\n", "")), "0 in every row");
    assert_contains(refusal_of(file_yaml("key,load\n", "")), "tenants.csv");
    assert_contains(refusal_of(file_yaml("name,qps\na,1\n", "")), "(name, qps)");
    assert_contains(refusal_of(file_yaml("key,qps\na,1\n", "")), "(key, qps)");
}

TEST(numbers_keep_all_64_bits)
{
    const sp_population *const keys =
        tenants_in("id\n18446744073709551615\n18446744073709551613\n18446744073709551614\n", "");
    assert_int_equal(keys->order, SP_ORDER_NUMERIC);
    assert_int_equal(below(keys, "18446744073709551614"), 1);
    assert_near(sp_population_position(keys, keys->in_order[2]), 2, 0);
    sp_error error;
    assert_false(sp_population_below(keys, &(sp_value){.text = "F"}, &(uint32_t){0}, &error));
    assert_contains(error.message, "'F' is not a number");
}

TEST(keys_go_by_number_date_or_text)
{
    assert_string_equal(keys_in_order(tenants_in("key\n10\n9\n-3\n09\n2.5\n", "")),
                        "-3 2.5 09 9 10");
    const sp_population *keys = tenants_in("key\n2024/10/1\n2024/9/30\n2023-12-31\n", "");
    assert_string_equal(keys_in_order(keys), "2023-12-31 2024/9/30 2024/10/1");
    assert_int_equal(below(keys, "2024-10-01"), 2);
    keys = tenants_in("key\nli\nZhang\n10\nLI\n9\nadams\n", "");
    assert_string_equal(keys_in_order(keys), "10 9 adams LI li Zhang");
    assert_int_equal(below(keys, "Li"), 3);
    assert_sound(keys);
}

TEST(dates_that_read_two_ways_are_settled_or_refused)
{
    const char *const unclear = "key\n01/02/2024\n02/01/2024\n";
    assert_contains(refusal_of(file_yaml(unclear, "")), "dates: dmy");
    assert_string_equal(keys_in_order(tenants_in(unclear, "dates: mdy")), "01/02/2024 02/01/2024");
    const sp_population *const keys = tenants_in(TEXT("%s13/01/2024\n", unclear), "");
    assert_string_equal(keys_in_order(keys), "02/01/2024 13/01/2024 01/02/2024");
    assert_true(sp_compare_keys(keys, "03/01/2024", "01/03/2024") < 0);
    assert_sound(keys);
}

TEST(census_surnames_split_by_initial)
{
    static const char *const bounds[] = {"F", "K", "P", "U"};
    static const double expected[] = {0.2670, 0.2043, 0.2011, 0.2377, 0.0899};
    const sp_population *const keys = tenants_of(TEXT(
        "file: '%s', columns: {key: surname, load: percent}", sample_file("census_surnames.csv")));
    assert_int_equal(keys->count, 18839);
    assert_sound(keys);
    uint32_t place = 0;
    for (size_t shard = 0; shard < SP_COUNT(expected); shard++) {
        const uint32_t end = shard < SP_COUNT(bounds) ? below(keys, bounds[shard]) : keys->count;
        double share = 0;
        while (place < end) share += keys->share[keys->in_order[place++]];
        assert_near(share, expected[shard], 5e-5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zipf_gives_the_known_top_shares),
        cmocka_unit_test(the_rest_continue_at_the_next_rank),
        cmocka_unit_test(generated_keys_are_sound),
        cmocka_unit_test(hottest_places_the_large_keys),
        cmocka_unit_test(settings_that_cannot_hold_are_refused),
        cmocka_unit_test(repeated_keys_add_up),
        cmocka_unit_test(the_order_of_rows_changes_nothing),
        cmocka_unit_test(a_totals_row_is_not_a_tenant),
        cmocka_unit_test(bad_files_are_refused),
        cmocka_unit_test(numbers_keep_all_64_bits),
        cmocka_unit_test(keys_go_by_number_date_or_text),
        cmocka_unit_test(dates_that_read_two_ways_are_settled_or_refused),
        cmocka_unit_test(census_surnames_split_by_initial),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
