#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/settings/hotkey.h"
#include "common/settings/settings_file.h"
#include "common/settings/settings_load.h"
#include "tests/support/unit.h"

static struct settings settings;
static struct setting_origins origins;
static char folder[] = "/tmp/drawprof-settings-XXXXXX", path[64], problems[4096], lines[4096];

static int make_folder(void **state)
{
    (void)state;
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/a.ini", folder);
    return 0;
}

static int remove_folder(void **state)
{
    (void)state;
    unlink(path);
    return rmdir(folder);
}

static int clear_variables(void **state)
{
    (void)state;
    for (size_t i = 0; i < setting_count; i++)
        unsetenv(setting_table[i].variable);
    return setenv(SETTINGS_FILE_VARIABLE, path, 1) || setenv("HOME", "/home/u", 1);
}

static void load_as_it_is(const char *program)
{
    struct text text = TEXT_IN(problems);
    settings_load(&settings, &origins, program, &text);
}

static void load(const char *program, const char *file)
{
    FILE *out = fopen(path, "w");
    assert_true(out && fputs(file, out) >= 0 && fclose(out) == 0);
    load_as_it_is(program);
}

static void list_line(const struct settings_line *line, void *context)
{
    text_append(context, "%u[%s]%s=%s|", line->number, line->section, line->setting->option,
                line->value);
}

#define PARSE(literal) parse((char[]){literal}, sizeof(literal) - 1)
static void parse(char *file, size_t size)
{
    struct text found = TEXT_IN(lines), text = TEXT_IN(problems);
    settings_file_parse("/c/f", file, size, list_line, &found, &text);
}

static void assert_origin(const char *option, enum setting_source source, unsigned line)
{
    struct setting_origin origin = setting_origin_of(&origins, setting_named(option));
    assert_int_equal(origin.source, source);
    assert_int_equal(origin.line, line);
}

static void variables_win_over_a_programs_section_and_that_over_the_general_one(void **state)
{
    (void)state;
    setenv("DRAWPROF_GPU", "off", 1);
    setenv("DRAWPROF_ZONES", "wrong", 1);
    load("Dolphin-Emu.EXE",
         "[dolphin-emu*]\nsample-hz=1\ngpu=draw\nstall-ms=1\n[*.exe]\nstall-ms=2\n"
         "[other]\nhud=on\n[*]\nsample-hz=3\nzones=exact\n");
    assert_true(settings.sample_hz == 1 && settings.stall_ms == 2 && !settings.hud);
    assert_true(settings.gpu == GPU_OFF && settings.zones == ZONES_EXACT);
    assert_origin("sample-hz", SOURCE_PROGRAM_SECTION, 2);
    assert_origin("zones", SOURCE_GENERAL_SECTION, 11);
    assert_origin("gpu", SOURCE_VARIABLE, 0);
    assert_origin("hud", SOURCE_DEFAULT, 0);
    assert_non_null(strstr(problems, "going on with the settings file's value"));
}

static void a_no_break_space_is_a_space_except_in_quotes(void **state)
{
    (void)state;
    PARSE("\u00a0hud\u00a0=\u00a0on\nsample = Video\u00a0thread\nlog = '/a\u00a0b'");
    assert_string_equal(lines, "1[*]hud=on|2[*]sample=Video thread|3[*]log=/a\u00a0b|");
}

static void flight_implies_only_what_is_not_given(void **state)
{
    (void)state;
    load("game", "flight = on");
    assert_true(settings.keep_s == 300 && settings.sample_hz == 1000);
    assert_string_equal(settings.log, "off");
    assert_origin("keep", SOURCE_FLIGHT, 0);
    assert_true(settings_want_hotkeys(&settings));

    load("game", "keep = 0\nlog = stderr\nflight = on\nhotkeys = no");
    assert_true(settings.keep_s == 0 && !settings_want_hotkeys(&settings));
    assert_string_equal(settings.log, "stderr");

    load("game", "keep = 7\nflight = on\n[game]\nkeep =");
    assert_true(settings.keep_s == 300);

    setenv("DRAWPROF_FLIGHT", "0", 1);
    load("game", "flight = on");
    assert_true(settings.keep_s == 0 && !settings_want_hotkeys(&settings));
}

static void it_is_read_as_people_and_editors_write_it(void **state)
{
    (void)state;
    PARSE("\xef\xbb\xbf# a\r\n\r\n\tFlight\t=\tOn ; b\r[ My Game* ] # c\n--sample_hz=5\n"
          "DRAWPROF_SAMPLE = \"a #1\" ;d\nlog=a#b\nout = ~/x/\nstages = MGBA\nlog = no\nkeep = #e");
    assert_string_equal(problems, "");
    assert_string_equal(lines, "3[*]flight=On|5[my game*]sample-hz=5|6[my game*]sample=a #1|"
                               "7[my game*]log=/c/a#b|8[my game*]out=/home/u/x/|"
                               "9[my game*]stages=MGBA|10[my game*]log=no|11[my game*]keep=|");
}

static void a_mistake_gets_file_line_and_cause_and_costs_only_its_line(void **state)
{
    (void)state;
    PARSE("fligt = on\ngpu = \033\nhud\nout = \"a\nout = $HOME\nstages = none\nkeep = 1\n[game\n"
          "hud = on\n[/bin/x]\nhud = on\n[x]\nkeep = 2\n");
    assert_string_equal(lines, "7[*]keep=1|13[x]keep=2|");
    assert_string_equal(
        problems, "/c/f:1: \"fligt\" is not a setting; did you mean flight?\n"
                  "/c/f:2: gpu: \"?\" is not valid: use pass, draw or off\n"
                  "/c/f:3: \"hud\" is neither `name = value` nor `[program]`\n"
                  "/c/f:4: out: the quotes must enclose the whole value\n"
                  "/c/f:5: out: variables are not expanded; write ~/ for the home folder\n"
                  "/c/f:6: stages: /c/none is neither a preset nor a file that can be read\n"
                  "/c/f:8: the heading lacks its ]; the section is ignored\n"
                  "/c/f:10: a heading is a program's name without its folder, or * for all; the "
                  "section is ignored\n");

    PARSE("x\nx\nx\nx\nx\nx\nx\nx\nx\nx\nx\nx\nkeep=1");
    assert_string_equal(strstr(problems, "\n/c/f: "), "\n/c/f: further mistakes: 2\n");
    assert_string_equal(lines, "13[*]keep=1|");
    PARSE("\xff\xfeh\0u\0");
    assert_non_null(strstr(problems, "save it as UTF-8"));
}

static void only_a_file_that_was_named_may_not_be_missing_and_a_pipe_is_not_waited_for(void **state)
{
    (void)state;
    unlink(path);
    load_as_it_is("game");
    assert_non_null(strstr(problems, "a.ini: cannot be read: No such file"));
    assert_int_equal(mkfifo(path, 0600), 0);
    load_as_it_is("game");
    assert_non_null(strstr(problems, "a.ini: cannot be read: it is not a regular file"));
    unlink(path);

    unsetenv(SETTINGS_FILE_VARIABLE);
    setenv("XDG_CONFIG_HOME", "relative", 1);
    load_as_it_is("game");
    assert_string_equal(origins.file, "/home/u/.config/drawprof/drawprof.ini");
    assert_string_equal(problems, "");
}

static void keys_are_named_in_any_case_and_others_are_refused(void **state)
{
    (void)state;
    struct hotkey key = hotkey_parse("shift + CTRL+Page_Up");
    assert_true(key.modifiers == (HOTKEY_SHIFT | HOTKEY_CTRL) && key.symbol == 0xff55);
    assert_int_equal(hotkey_parse("F12").symbol, 0xffc9);
    assert_int_equal(hotkey_parse("Alt+M").symbol, 'm');
    static const char *const wrong[] = {"", "off", "Ctrl", "Ctrl+", "+a", "F0", "F25", "a+b"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_int_equal(hotkey_parse(wrong[i]).symbol, 0);

    load("game", "mark-key = no\nhud-key = Hyper+x\nhotkeys = yes");
    assert_string_equal(settings.mark_key, "off");
    assert_string_equal(settings.hud_key, "Ctrl+Shift+Home");
    assert_int_equal(settings.hotkeys, HOTKEYS_ON);
    assert_non_null(strstr(problems, ":2: hud-key: \"Hyper+x\" is not valid: use off, or any of"));
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup(name, clear_variables)
    const struct CMUnitTest tests[] = {
        TEST(variables_win_over_a_programs_section_and_that_over_the_general_one),
        TEST(a_no_break_space_is_a_space_except_in_quotes),
        TEST(flight_implies_only_what_is_not_given),
        TEST(it_is_read_as_people_and_editors_write_it),
        TEST(a_mistake_gets_file_line_and_cause_and_costs_only_its_line),
        TEST(only_a_file_that_was_named_may_not_be_missing_and_a_pipe_is_not_waited_for),
        TEST(keys_are_named_in_any_case_and_others_are_refused),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
