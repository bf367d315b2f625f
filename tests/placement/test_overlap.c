#include "fixture.h"

static const char *capped(int size, int overlap)
{
    return sp_format(scratch_arena(), "{strategy: shuffle, size: %d, max_overlap: %d}", size,
                     overlap);
}

TEST(no_two_keys_share_more_than_the_cap)
{
    static const struct {
        int keys, shards, size, overlap;
    } cases[] = {{28, 8, 2, 1},    {16, 64, 4, 0},  {100, 50, 4, 1},
                 {2000, 50, 4, 2}, {300, 64, 8, 3}, {1, 5, 5, 2}};
    for (size_t i = 0; i < SP_COUNT(cases); i++) {
        const sp_layout layout = layout_of(sp_format(scratch_arena(), "count: %d", cases[i].keys),
                                           (uint32_t)cases[i].shards);
        const sp_placement placement = placed(capped(cases[i].size, cases[i].overlap), &layout);
        for (size_t a = 0; a < layout.keys->count; a++) {
            const uint64_t set = set_bits(&placement, a);
            assert_int_equal(__builtin_popcountll(set), cases[i].size);
            for (size_t b = 0; b < a; b++)
                assert_true(__builtin_popcountll(set & set_bits(&placement, b)) <=
                            cases[i].overlap);
        }
    }
}

TEST(a_cap_that_cannot_be_met_is_refused)
{
    sp_layout layout = layout_of("count: 29", 8);
    assert_contains(refusal(capped(2, 1), &layout), "room for at most 28 keys, not 29");
    assert_contains(refusal(capped(2, 2), &layout), "caps nothing");
    /* The bound allows 43, but they would be a projective plane of order 6, and there is none. */
    layout = layout_of("count: 43", 43);
    assert_contains(refusal(capped(7, 1), &layout), "the search found room for");
    layout.shards = 1000;
    assert_contains(refusal(capped(60, 30), &layout), "past the limit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_two_keys_share_more_than_the_cap),
        cmocka_unit_test(a_cap_that_cannot_be_met_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
