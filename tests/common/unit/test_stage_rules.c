#include "tests/support/unit.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "common/stacks/stage_presets.h"
#include "common/symbols/function_name.h"
#include "common/util/glob.h"

static char problem_bytes[512];

static bool parse(struct stage_rules *rules, const char *bytes, size_t size)
{
    struct text problem = TEXT_IN(problem_bytes);
    *rules = (struct stage_rules){0};
    return stage_rules_parse(rules, bytes, size, "my.ini", &problem);
}

static const char *stage_of(const struct stage_rules *rules, const char *name)
{
    const char *stage =
        string_set_get(&rules->stages, stage_rules_match(rules, name, &(uint64_t){UINT64_MAX}));
    return stage ? stage : "";
}

static void globs_agree_with_fnmatch_on_random_patterns(void **state)
{
    (void)state;
    uint64_t seed = 7;
    for (int round = 0; round < 50000; round++) {
        char pattern[8] = "", name[10] = "";
        for (size_t i = unit_random(&seed) % sizeof pattern; i-- > 0;)
            pattern[i] = "ab*?"[unit_random(&seed) % 4];
        for (size_t i = unit_random(&seed) % sizeof name; i-- > 0;)
            name[i] = "ab"[unit_random(&seed) % 2];
        assert_int_equal(glob_matches(pattern, name), fnmatch(pattern, name, 0) == 0);
    }
}

static void brackets_are_plain_and_a_question_mark_is_a_character(void **state)
{
    (void)state;
    assert_true(glob_matches("*operator[](int)", "Cache::operator[](int)"));
    assert_false(glob_matches("[ab]", "a"));
    assert_true(glob_matches("caf?", "caf\xc3\xa9"));
}

static void files_as_people_save_them_read_like_a_clean_one(void **state)
{
    (void)state;
    static const char *const files[] = {
        "[pipeline lookup]\nmatch = *Cache::Find*\n\n[idle]\nmatch = nap\nmatch = wait\n",
        "\xef\xbb\xbf[pipeline lookup]\r\nmatch = "
        "*Cache::Find*\r\n[idle]\r\nmatch=nap\r\nmatch=wait",
        "[pipeline lookup]\rMATCH = *Cache::Find*\r[idle]\rMatch: nap\rmatch = wait\r",
        "; mine\n  [ pipeline lookup ]  ; why\n\tmatch\t=\t*Cache::Find*  \n\n\n # idle\n[idle]\n"
        "    match = nap # short\n    match = wait ; long\n",
        "[idle]\xc2\xa0\nmatch\xc2\xa0= \"nap\"\n[pipeline lookup]\nmatch = *Cache::Find*\n"
        "[idle]\nmatch = wait\n",
        "// mine\n[pipeline lookup] // why\nmatch = '*Cache::Find*' // a, b\n['idle']\n"
        "match = nap, wait,\n",
        "[“pipeline lookup”]\nmatch = „*Cache::Find*“\n[idle]\nmatch = ‘nap’ , `wait`\n",
        "[pipeline lookup]\nmatch = *Cache::Find*\n[idle]\nmatch = nap() | wait()\n",
        "[pipeline lookup]\nmatch = *Cache::Find*\n[idle]\nmatch = nap|wait\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct stage_rules rules;
        if (!parse(&rules, files[i], strlen(files[i])))
            fail_msg("file %zu: %s", i, problem_bytes);
        assert_int_equal(stage_rules_stage_count(&rules), 2);
        assert_int_equal(rules.rules.count, 3);
        assert_string_equal(stage_of(&rules, "Vulkan::Cache::Find(int)"), "pipeline lookup");
        assert_string_equal(stage_of(&rules, "nap"), "idle");
        assert_string_equal(stage_of(&rules, "wait"), "idle");
        assert_string_equal(stage_of(&rules, "waiter"), "");
        stage_rules_finish(&rules);
    }
}

static void signs_that_belong_to_a_name_do_not_split_it(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"Map<int, char>::Find(int, long)", "Map<int, char>::Find(int, long)"},
        {"*Map<int, char*", "Map<int, char>::Find(int)"},
        {"*int, long)", "Find(int, long)"},
        {"Bits::operator|", "Bits::operator|(Bits)"},
        {"Bits::operator||", "Bits::operator||(Bits)"},
        {"Bits::operator,", "Bits::operator,(Bits)"},
        {"'block 1, part 2'", "block 1, part 2"},
        {"\"^Main$\"", "^Main$"},
        {"java.util.*", "java.util.HashMap.get"},
        {"Cache::Flush()", "Cache::Flush()"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char file[128];
        snprintf(file, sizeof file, "[a]\nmatch = %s\n", cases[i][0]);
        struct stage_rules rules;
        if (!parse(&rules, file, strlen(file)))
            fail_msg("case %zu: %s", i, problem_bytes);
        assert_int_equal(rules.rules.count, 1);
        assert_string_equal(stage_of(&rules, cases[i][1]), "a");
        assert_string_equal(stage_of(&rules, "Cache::Flush(bool)"), "");
        stage_rules_finish(&rules);
    }
}

static void a_preset_is_chosen_by_the_first_word_of_a_programs_name(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"dolphin-emu-nogui", "dolphin"},
        {"Eden.AppImage", "yuzu"},
        {"retroarch", "retroarch"},
        {"mgba-qt", "mgba"},
        {"dosbox", "dosbox"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct stage_rules rules = {0};
        struct text problem = TEXT_IN(problem_bytes);
        assert_string_equal(stage_preset_for_program(cases[i][0]), cases[i][1]);
        assert_true(stage_rules_load(&rules, cases[i][1], &problem));
        assert_true(stage_rules_are_preset(&rules));
        assert_true(stage_rules_add(&rules, "mine", "my_function"));
        assert_false(stage_rules_are_preset(&rules));
        stage_rules_finish(&rules);
    }
    assert_null(stage_preset_for_program("edenfall"));
    assert_null(stage_preset_for_program(""));
}

static void a_long_pattern_with_colons_and_semicolons_is_kept(void **state)
{
    (void)state;
    char pattern[1200], file[1300];
    snprintf(pattern, sizeof pattern, "*Cache<%01000d>::Load [with T = int ; U = a::b; V = c]*", 0);
    snprintf(file, sizeof file, "[load]\nmatch = %s\n", pattern);
    struct stage_rules rules;
    assert_true(parse(&rules, file, strlen(file)));
    assert_string_equal(rules.rules.items[0].pattern, pattern);
    stage_rules_finish(&rules);
}

static void a_bad_file_gets_its_name_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"match = a\n", "my.ini:1: a pattern needs a stage's name"},
        {"[a]\r\n\r\nmacth = a\r\n", "my.ini:3: expected 'match = PATTERN', not 'macth'"},
        {"[a]\nmatch = a\n  *b*\n", "my.ini:3: expected '[STAGE]' or 'match = PATTERN'"},
        {"[a]\n*b*\n[c]\n", "my.ini:2: expected '[STAGE]' or 'match = PATTERN'"},
        {"[a]\nmatch =\n", "my.ini:2: the pattern is empty"},
        {"[a]\nmatch = , ''\n", "my.ini:2: the pattern is empty"},
        {"[a]\nmatch = ^parse.*\n", "my.ini:2: '^parse.*': this looks like a regular expression"},
        {"[a]\nmatch = Gpu::(Draw|Clear)\n", "looks like a regular expression"},
        {"[a]\nmatch = a, parse_\\w+\n", "looks like a regular expression"},
        {"[a]\nmatch = 'parse\n", "my.ini:2: ''parse': a quote lacks its partner"},
        {"[a]\n[b]\nmatch = b\n", "my.ini:1: this stage has no 'match = PATTERN' line"},
        {"[b]\nmatch = b\n[a]\n", "my.ini:3: this stage has no"},
        {"\n[a\nmatch = a\n", "my.ini:2: the stage's name has no closing ']'"},
        {"[a] match = b\n", "my.ini:1: only a comment may follow"},
        {"[draw]\nmatch = a\n", "my.ini:1: 'draw' is the name of one of the API's stages"},
        {"[a name that is far too long to be the name of a stage]\nmatch = a\n",
         "my.ini:1: a stage's name may have at most 49 bytes"},
        {"# nothing\n", "my.ini: there is no rule in it"},
    };
    struct stage_rules rules;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(parse(&rules, cases[i][0], strlen(cases[i][0])));
        assert_int_equal(rules.rules.count, 0);
        if (!strstr(problem_bytes, cases[i][1]))
            fail_msg("case %zu: %s", i, problem_bytes);
    }

    static char long_line[6000];
    snprintf(long_line, sizeof long_line, "[a]\nmatch = %05000d\n", 0);
    assert_false(parse(&rules, long_line, strlen(long_line)));
    assert_non_null(strstr(problem_bytes, "my.ini:2: a line may have at most"));
    assert_false(parse(&rules, "\xff\xfe[\0a\0]\0", 8));
    assert_non_null(strstr(problem_bytes, "UTF-16"));
}

static void presets_claim_their_emulators_functions(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"dolphin", "_ZN17VertexManagerBase20UpdatePipelineObjectEv", "pipeline lookup"},
        {"dolphin", "_ZN13OpcodeDecoder7RunFifoILb0EEEPh10DataReaderPj", "command parsing"},
        {"Yuzu", "_ZN6Vulkan13PipelineCache23CurrentGraphicsPipelineEv", "pipeline lookup"},
        {"yuzu",
         "_ZN11VideoCommon12TextureCacheIN6Vulkan18TextureCacheParamsEE19UpdateRenderTargetsEb",
         "render targets"},
        {"yuzu", "_ZN5Tegra7Engines9Maxwell3D15CallMacroMethodEjRKSt6vectorIjSaIjEE", "macros"},
        {"retroarch", "audio_driver_flush.constprop.0", "audio"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char buffer[FUNCTION_NAME_SIZE];
        struct text name = TEXT_IN(buffer), problem = TEXT_IN(problem_bytes);
        struct stage_rules rules = {0};
        assert_true(stage_rules_load(&rules, cases[i][0], &problem));
        function_name_from_symbol(&name, cases[i][1]);
        assert_string_equal(stage_of(&rules, buffer), cases[i][2]);
        stage_rules_finish(&rules);
    }
}

static void an_unknown_source_lists_the_presets(void **state)
{
    (void)state;
    struct text problem = TEXT_IN(problem_bytes);
    assert_false(stage_rules_load(&(struct stage_rules){0}, "dolfin", &problem));
    assert_string_equal(problem_bytes,
                        "dolfin: No such file or directory; the presets are dolphin, "
                        "dosbox, mgba, retroarch, yuzu");
}

static void names_are_demangled_and_shortened(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"memcpy@@GLIBC_2.14", "memcpy", "memcpy"},
        {"_ZNK3Gpu5CacheIiE4FindEPKc.cold", "Gpu::Cache<int>::Find(char const*) const",
         "Gpu::Cache::Find"},
        {"_ZN12_GLOBAL__N_13runEv", "(anonymous namespace)::run()", "run"},
        {"_ZN1AltERKS_", "A::operator<(A const&)", "A::operator<"},
        {"_Z3maxIiET_S0_S0_", "max<int>(int, int)", "max"},
        {"_Znot mangled", "_Znot mangled", "_Znot mangled"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char full[FUNCTION_NAME_SIZE], brief[FUNCTION_NAME_SIZE];
        struct text full_text = TEXT_IN(full), brief_text = TEXT_IN(brief);
        function_name_from_symbol(&full_text, cases[i][0]);
        function_name_shorten(&brief_text, full);
        assert_string_equal(full, cases[i][1]);
        assert_string_equal(brief, cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(globs_agree_with_fnmatch_on_random_patterns),
        cmocka_unit_test(brackets_are_plain_and_a_question_mark_is_a_character),
        cmocka_unit_test(files_as_people_save_them_read_like_a_clean_one),
        cmocka_unit_test(a_long_pattern_with_colons_and_semicolons_is_kept),
        cmocka_unit_test(signs_that_belong_to_a_name_do_not_split_it),
        cmocka_unit_test(a_preset_is_chosen_by_the_first_word_of_a_programs_name),
        cmocka_unit_test(a_bad_file_gets_its_name_line_and_cause),
        cmocka_unit_test(presets_claim_their_emulators_functions),
        cmocka_unit_test(an_unknown_source_lists_the_presets),
        cmocka_unit_test(names_are_demangled_and_shortened),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
