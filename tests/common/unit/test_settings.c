#include <string.h>

#include "common/settings/settings.h"
#include "tests/support/unit.h"

static struct settings settings;
static char message[256];

static bool set(const char *option, const char *value)
{
    struct text problem = TEXT_IN(message);
    for (size_t i = 0; i < setting_count; i++) {
        if (strcmp(setting_table[i].option, option) == 0)
            return setting_parse(&setting_table[i], value, &settings, &problem);
    }
    fail_msg("no setting %s", option);
    return false;
}

static int reset(void **state)
{
    (void)state;
    settings_init(&settings);
    return 0;
}

static void the_defaults_are_as_promised(void **state)
{
    (void)state;
    assert_true(settings.max_mb == 1024 && settings.interval_s == 1 && settings.stall_ms == 50);
    assert_true(settings.sample_hz == 1000 && !settings.hud && !settings.counters);
    assert_true(settings.zones == ZONES_AUTO && settings.gpu == GPU_PASS &&
                settings.api == API_SETTING_ALL);
    assert_string_equal(settings.log, "stderr");
    assert_string_equal(settings.sample, "auto");
    assert_string_equal(settings.out, "");
}

static void case_spaces_and_words_for_yes_and_no_are_accepted(void **state)
{
    (void)state;
    assert_true(set("zones", " Exact\r\n") && settings.zones == ZONES_EXACT);
    assert_true(set("counters", "YES") && settings.counters);
    assert_true(set("counters", " off") && !settings.counters);
    assert_true(set("gpu", "False") && settings.gpu == GPU_OFF);
    assert_true(set("gpu", "on") && settings.gpu == GPU_PASS);
    assert_true(set("interval", " .25 ") && settings.interval_s == 0.25);
    assert_true(set("interval", "") && settings.interval_s == 1);
    assert_true(set("log", "No") && set("out", " My Runs/A.dprof "));
    assert_string_equal(settings.log, "off");
    assert_string_equal(settings.out, "My Runs/A.dprof");
}

static void a_bad_value_changes_nothing_and_says_what_is_valid(void **state)
{
    (void)state;
    assert_false(set("gpu", "draws\033"));
    assert_string_equal(message, "\"draws?\" is not valid: use pass, draw or off");
    assert_int_equal(settings.gpu, GPU_PASS);

    static const char *const numbers[] = {"0", "-1", "nan", "inf", "1s", "0,5", "1e9"};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        assert_false(set("interval", numbers[i]));
        assert_non_null(strstr(message, "a number from 0.01 to 3600"));
    }
    assert_true(settings.interval_s == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_defaults_are_as_promised, reset),
        cmocka_unit_test_setup(case_spaces_and_words_for_yes_and_no_are_accepted, reset),
        cmocka_unit_test_setup(a_bad_value_changes_nothing_and_says_what_is_valid, reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
