/* Stage rules in a report: their cost a draw, the chosen preset, and rules that match nothing. */
#include "cli/report/text.h"
#include "tests/cli/unit/figures.h"

#define TEST(name) cmocka_unit_test_teardown(name, finish)
#define assert_figure(path, expected) assert_near(figure(report, path), expected)

static json_t *report;
static char *text;
static struct stage_rules rules;

static void release(void)
{
    json_decref(report);
    free(text);
    report = NULL;
    text = NULL;
    stage_rules_finish(&rules);
}

static int finish(void **state)
{
    release();
    return scene_finish(state);
}

/* `source` is a preset's name, the text of a file, or NULL. */
static void load(const char *source)
{
    release();
    char bytes[256];
    struct text problem = TEXT_IN(bytes);
    if (source)
        assert_true(source[0] == '['
                        ? stage_rules_parse(&rules, source, strlen(source), "", &problem)
                        : stage_rules_load(&rules, source, &problem));
    scene_load((struct profile_options){0, UINT64_MAX, .stage_rules = source ? &rules : NULL});
    report = report_json(&profile, true);
    size_t size;
    FILE *out = open_memstream(&text, &size);
    struct printer printer = printer_to(out, true);
    report_text(&profile, &printer);
    assert_int_equal(fclose(out), 0);
}

static size_t warning_count(void)
{
    return json_array_size(member(report, "warnings"));
}

static const char *warning(size_t index)
{
    assert_true(index < warning_count());
    return json_string_value(json_array_get(member(report, "warnings"), index));
}

#define FLUSH "main;VertexManagerBase::Flush()"
#define LOOKUP FLUSH ";VertexManagerBase::UpdatePipelineObject()"

/* Of a frame's 13 ms, 2 are in its 100 draws, 7 run outside calls, and 4 are blocked. */
static void play(size_t frames, double lookup_ms)
{
    FRAMES(frames, 11 + lookup_ms,
           {{.stage_ms = {[STAGE_DRAW] = 2},
             .blocked_ms = 4,
             .draws = 100,
             .activities = {{STACK(LOOKUP), lookup_ms},
                            {STACK(FLUSH), 4},
                            {STACK("main;poll_keys"), 1},
                            {STACK(FLUSH), 2, .stage = STAGE_DRAW},
                            {STACK("main;Common::Event::Wait()"), 4, true}}}},
           {{{STACK("guest;run_guest"), 3}}});
}

/* The hitch begins and ends within a tenth of a second that also holds ordinary frames. */
static void play_with_a_hitch(void)
{
    play(150, 2);
    play(1, 502);
    play(149, 2);
}

static void assert_cost_of_a_draw(void)
{
    assert_figure("per_draw.rule_stages.pipeline lookup.us", 20);
    assert_figure("per_draw.rule_stages.draw setup.us", 40);
    assert_figure("per_draw.unclaimed_us", 10);
    assert_null(member(report, "per_draw.rule_stages.idle"));
    assert_says(strstr(strstr(text, "running outside calls"), "pipeline lookup"), "~20.0");
}

static void a_chosen_preset_is_named_and_leaves_app_whole_in_json(void **state)
{
    (void)state;
    BEGIN(.program = "dolphin-emu", .others = {"guest"}, .sampled = true);
    play_with_a_hitch();
    load(NULL);
    assert_cost_of_a_draw();
    assert_string_equal(json_string_value(member(report, "chosen_preset")), "dolphin");
    assert_says(text, "The preset `dolphin`, chosen by the program's name, splits");
    assert_int_equal(warning_count(), 0);
    assert_figure("threads.0.stages.app.ms", 3800);
    assert_figure("threads.0.stages.app.blocked_ms", 1200);
    assert_null(member(report, "threads.0.stages.idle"));
    assert_figure("threads.0.rule_stages.idle.ms", 1200);
    assert_figure("threads.0.rule_stages.idle.running_ms", 0);
    assert_figure("threads.0.rule_stages.pipeline lookup.running_ms", 1100);

    load("dolphin");
    assert_cost_of_a_draw();
    assert_true(json_is_null(member(report, "chosen_preset")));
    assert_figure("threads.0.stages.app.ms", 300);
    assert_figure("threads.0.stages.idle.ms", 1200);
    assert_int_equal(warning_count(), 1);
    assert_says(warning(0), "vertex loading");
    assert_null(strstr(warning(0), "draw setup"));
}

static void the_rules_of_a_capture_win_over_the_preset(void **state)
{
    (void)state;
    BEGIN(.program = "dolphin-emu", .others = {"guest"}, .sampled = true);
    synthetic_record(&capture, RECORD_STAGE_RULE, stage_rule_record_code,
                     &(struct stage_rule_record){"guest code", "run_guest"});
    play(100, 2);
    load(NULL);
    assert_true(json_is_null(member(report, "chosen_preset")));
    assert_int_equal(json_object_size(member(report, "threads.0.rule_stages")), 0);
    assert_figure("other_threads.0.rule_stages.guest code.ms", 300);
    assert_says(text, "Also guest, without API calls: guest code ~231 ms/s.");
}

static void a_rule_that_matches_nothing_gets_the_nearest_name(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"[a]\nmatch = Poll_Keys", "\"a\" matches no sampled function; the nearest to `Poll_Keys` "
                                   "is `poll_keys`."},
        {"[a]\nmatch = nothing_like_it, pol_key", "the nearest to `pol_key` is `poll_keys`"},
        {"[a]\nmatch = poll.*", "is `poll_keys`"},
        {"[a]\nmatch = Flush", "is `VertexManagerBase::Flush`"},
        {"[a]\nmatch = *::UpdatePiplineObject(int)",
         "is `VertexManagerBase::UpdatePipelineObject`"},
        {"[b]\nmatch = poll*\n[a]\nmatch = *_keys", "an earlier rule gives `poll_keys` to \"b\""},
        {"[a]\nmatch = poll_keys, never_ran, *::flush",
         "In the stage \"a\", `*::flush` matches no sampled function; the nearest is "
         "`VertexManagerBase::Flush`."},
    };
    BEGIN(.others = {"guest"}, .sampled = true);
    play(100, 2);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char file[256];
        snprintf(file, sizeof file, "%s\n[good]\nmatch = run_guest\n", cases[i][0]);
        load(file);
        assert_int_equal(warning_count(), 1);
        assert_says(warning(0), cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_chosen_preset_is_named_and_leaves_app_whole_in_json),
        TEST(the_rules_of_a_capture_win_over_the_preset),
        TEST(a_rule_that_matches_nothing_gets_the_nearest_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
