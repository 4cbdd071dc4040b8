#include "tests/support/unit.h"

#include "common/os/linux/mappings.h"

static void each_field_is_read(void **state)
{
    (void)state;
    char maps[] = "08048000-08056000 r-xp 00001000 fe:00 4294967297     /opt/my game/emu\n"
                  "f7000000-f7021000 rwxp 00000000 00:00 0 \n"
                  "f7100000-f7101000 rw-s 00000000 00:01 12             /tmp/jit-1.dump (deleted)\n"
                  "f7200000-f7202000 r-xp 00000000 00:00 0              [vdso]\n";
    char *lines = maps;
    struct mapping found[4], beyond;
    for (int i = 0; i < 4; i++)
        assert_true(mappings_take_next(&lines, &found[i]));
    assert_false(mappings_take_next(&lines, &beyond));

    assert_int_equal(found[0].start, 0x08048000);
    assert_int_equal(found[0].end, 0x08056000);
    assert_int_equal(found[0].file_offset, 0x1000);
    assert_int_equal(found[0].inode, 4294967297);
    assert_string_equal(found[0].path, "/opt/my game/emu");
    assert_true(found[0].executable && !found[0].writable && !found[0].is_deleted);

    assert_string_equal(found[1].path, "");
    assert_true(found[1].executable && found[1].writable);

    assert_string_equal(found[2].path, "/tmp/jit-1.dump");
    assert_true(!found[2].executable && found[2].writable && found[2].is_deleted);

    assert_string_equal(found[3].path, "[vdso]");
}

static void text_that_is_missing_or_cut_short_is_safe(void **state)
{
    (void)state;
    struct mapping mapping;
    char *lines = NULL;
    assert_false(mappings_take_next(&lines, &mapping));

    char cut[] = "1000-2000 r";
    lines = cut;
    assert_true(mappings_take_next(&lines, &mapping));
    assert_false(mapping.executable);
    assert_string_equal(mapping.path, "");
    assert_false(mappings_take_next(&lines, &mapping));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_field_is_read),
        cmocka_unit_test(text_that_is_missing_or_cut_short_is_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
