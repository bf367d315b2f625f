#include "support/check.h"

static const char *advice_for(const char *typed)
{
    sp_hint hint = {.typed = typed};
    sp_hint_offer(&hint, "shards");
    sp_hint_offer(&hint, "read_from");
    return sp_format(scratch_arena(), "%s", sp_hint_text(&hint));
}

TEST(a_near_miss_is_suggested_and_a_far_one_gets_the_list)
{
    assert_string_equal(advice_for("shrads"), "did you mean 'shards'?");
    assert_string_equal(advice_for("Read-From"), "did you mean 'read_from'?");
    assert_string_equal(advice_for("colour"), "use one of: shards, read_from");
}

TEST(escapes_and_broken_bytes_are_replaced_and_letters_are_kept)
{
    assert_string_equal(sp_printable(scratch_arena(), "a\033[1m\n\xff"), "a?[1m??");
    assert_string_equal(sp_printable(scratch_arena(), "Zoë 東京"), "Zoë 東京");
    assert_false(sp_is_printable("\xc2\x9b"));
    assert_false(sp_is_printable("\xed\xa0\x80"));
}

TEST(any_two_bytes_can_be_made_printable)
{
    for (int bytes = 0; bytes < 0x10000; bytes++) {
        char text[] = {(char)(bytes >> 8), (char)bytes, 0};
        sp_make_printable(text);
        assert_true(sp_is_printable(text));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_near_miss_is_suggested_and_a_far_one_gets_the_list),
        cmocka_unit_test(escapes_and_broken_bytes_are_replaced_and_letters_are_kept),
        cmocka_unit_test(any_two_bytes_can_be_made_printable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
