/* Gaps, marks and calls without a wrapper, in the figures that all views share. */
#include "tests/cli/unit/figures.h"

#define assert_text(value, path, expected) \
    assert_string_equal(json_string_value(member(value, path)), expected)

static json_t *report;

static void load_between(const char *from, const char *to)
{
    struct profile_options options = WHOLE_CAPTURE;
    assert_true(!from || moment_parse(&options.from, from));
    assert_true(!to || moment_parse(&options.to, to));
    scene_load(options);
    json_decref(report);
    report = report_json(&profile, true);
}

static int finish(void **state)
{
    json_decref(report);
    report = NULL;
    return scene_finish(state);
}

static void play(size_t count, double ms)
{
    FRAMES(count, ms,
           .threads[0] = {.stage_ms[STAGE_DRAW] = ms / 5,
                          .draws = 100,
                          .activities = {{STACK("main;emulate"), ms}}},
           .passes = {{"world", ms / 2}});
}

static void rates_cover_only_recorded_time(void **state)
{
    (void)state;
    BEGIN(.sampled = true);
    play(250, 10);
    synthetic_gap(&capture, GAP_NOT_KEPT, 60, 3000);
    play(150, 10);
    synthetic_gap(&capture, GAP_PAUSED, 10, 0);
    synthetic_gap(&capture, GAP_PAUSED, 6, 0);
    load_between(NULL, NULL);
    assert_near(figure(report, "seconds"), 80);
    assert_near(figure(report, "recorded_s"), 4);
    assert_near(figure(report, "frames.fps"), 100);
    assert_near(figure(report, "gpu.busy_share"), 0.5);
    assert_near(figure(report, "threads.0.ms"), 4000);
    assert_int_equal(json_array_size(member(report, "hitches")), 0);
    assert_int_equal(json_array_size(member(report, "pauses")), 0);
    assert_int_equal(json_array_size(member(report, "gaps")), 2);
    assert_text(report, "gaps.1.reason", "paused");
    assert_near(figure(report, "gaps.1.ms"), 16000);

    double end_s = 0, frames = 0;
    json_t *windows = member(report, "windows");
    for (size_t i = 0; i < json_array_size(windows); i++) {
        assert_near(figure(json_array_get(windows, i), "start_s"), end_s);
        end_s += figure(json_array_get(windows, i), "seconds");
        frames += fmax(figure(json_array_get(windows, i), "frames"), 0);
    }
    assert_near(end_s, 80);
    assert_near(frames, 3400);
    assert_text(report, "windows.3.state", "not-kept");
    assert_near(figure(report, "windows.3.fps"), 50);
    assert_true(json_is_null(member(report, "windows.3.gpu_ms")));

    load_between("10", "20");
    assert_near(figure(report, "seconds"), 10);
    assert_near(figure(report, "recorded_s"), 0);
    assert_int_equal(json_array_size(member(report, "windows")), 10);
}

static void what_reaches_across_a_gap_is_cut(void **state)
{
    (void)state;
    BEGIN(.sampled = true);
    play(100, 10);
    uint64_t last_ns = capture.now_ns;
    synthetic_gap(&capture, GAP_PAUSED, 30, 0);
    synthetic_record(&capture, RECORD_THREAD_FRAME, thread_frame_record_code,
                     &(struct thread_frame_record){1, .stages[STAGE_DRAW].count = 9000});
    synthetic_record(
        &capture, RECORD_FRAME, frame_record_code,
        &(struct frame_record){capture.frame++, capture.now_ns, capture.now_ns - last_ns});
    struct sample sleep = {1, 30001000, capture.now_ns / NS_PER_US + 1000, .state = SAMPLE_BLOCKED};
    synthetic_record(&capture, RECORD_SAMPLES, samples_record_code,
                     &(struct samples_record){1, {sleep}});
    play(100, 10);
    load_between(NULL, NULL);
    assert_near(figure(report, "frames.count"), 200);
    assert_near(figure(report, "frames.ms.max"), 10);
    assert_int_equal(profile.outline.frames.items[100].draws, 100);
    assert_int_equal(profile.frames.all.items[100].thread_count, 1);
    assert_int_equal(samples_summary(profile.samples).us[SAMPLE_BLOCKED], 1000);
}

static void frames_beyond_a_gap_are_no_neighbours(void **state)
{
    (void)state;
    BEGIN(.sampled = true);
    play(100, 5);
    synthetic_gap(&capture, GAP_NOT_KEPT, 10, 300);
    play(2, 30);
    play(1, 120);
    play(2, 30);
    synthetic_gap(&capture, GAP_NOT_KEPT, 10, 300);
    play(100, 5);
    load_between(NULL, NULL);
    assert_int_equal(profile.hitches.all.count, 1);
    assert_near(figure(report, "hitches.0.frame"), 402);
    assert_near(figure(report, "hitches.0.usual_ms"), 30);
}

static void write_marks(void)
{
    BEGIN(.sampled = true);
    play(100, 10);
    play(1, 200);
    play(100, 10);
    play(1, 50);
    play(75, 10);
    synthetic_mark(&capture, "boss");
    synthetic_mark(&capture, "boss"); /* a copy */
    play(700, 10);
    synthetic_mark(&capture, "");
    play(200, 10);
    synthetic_mark(&capture, "boss");
    play(100, 10);
}

static void a_mark_gets_the_hitch_nearest_before_it(void **state)
{
    (void)state;
    write_marks();
    load_between(NULL, NULL);
    assert_int_equal(json_array_size(member(report, "marks")), 3);
    assert_near(figure(report, "marks.0.time_s"), 3);
    assert_near(figure(report, "marks.0.frame"), 277);
    assert_text(report, "marks.0.text", "boss");
    assert_near(figure(report, "marks.0.hitch.frame"), 201);
    assert_near(figure(report, "marks.0.hitch.before_s"), 0.75);
    assert_near(figure(report, "marks.0.worse_hitch.frame"), 100);
    assert_true(json_is_null(member(report, "marks.1.hitch")));
    const char *evidence = json_string_value(member(report, "marks.1.evidence"));
    assert_says(evidence, "No hitch in the 5 s before it.");
    assert_says(evidence, "frame 201");

    load_between("mark:boss", NULL);
    assert_says(json_string_value(member(report, "marks.0.evidence")), "outside --from");
}

static void a_range_may_be_given_by_clock_end_or_mark(void **state)
{
    (void)state;
    write_marks();
    const struct {
        const char *from, *to;
        double start_s, end_s;
    } ranges[] = {{"0:02", "0:00:04", 2, 4}, {"-3", NULL, 10, 13},
                  {"-9:00", "-1", 0, 12},    {"mark:boss", "mark:boss", 3, 12},
                  {"mark:2", NULL, 10, 13},  {NULL, "mark:", 0, 10}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        load_between(ranges[i].from, ranges[i].to);
        assert_near((double)profile.start_ns / NS_PER_S, ranges[i].start_s);
        assert_near((double)profile.end_ns / NS_PER_S, ranges[i].end_s);
    }
    load_between("mark:bos", NULL);
    assert_says(profile.range_problem, "no mark \"bos\"; the capture has mark:1 \"boss\" at 3.0 s");
    load_between("-1", "mark:1");
    assert_says(profile.range_problem, "--from must come before --to");

    struct moment moment;
    assert_true(moment_parse(&moment, "1:23.5") && moment.ns == 83500 * NS_PER_MS);
    const char *const wrong[] = {"",       "-",    "--1",     "1:",  ":1", "1:60",
                                 "1.5:00", "1:-2", "1:2:3:4", "nan", "3s", "1e30"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(moment_parse(&moment, wrong[i]));
}

static void fly(size_t count, double app_ms, double driver_ms, const char *driver_stack)
{
    FRAMES(count, app_ms + driver_ms,
           .threads[0].activities = {{STACK("main;emulate;jit@libLLVM.so"), app_ms},
                                     {STACK(driver_stack), driver_ms}},
           .passes = {{"world", 1}});
}

#define DRAWING "main;render;draw@libgallium.so;memcpy@libc.so.6"

static void samples_tell_the_driver_from_the_program(void **state)
{
    (void)state;
    BEGIN(.sampled = true, .flight = true);
    fly(100, 3, 7, DRAWING);
    fly(1, 3, 87, DRAWING);
    fly(100, 3, 7, DRAWING);
    fly(1, 3, 87, "main;render;draw@libgallium.so;optimise@libLLVM.so");
    fly(100, 3, 7, DRAWING);
    fly(1, 83, 7, DRAWING);
    fly(100, 3, 7, DRAWING);
    load_between(NULL, NULL);
    assert_text(report, "verdict.bound", "cpu-driver");
    assert_says(profile.verdicts.advice, "about 7.0 ms a frame");
    assert_text(report, "hitches.0.cause", "driver");
    assert_text(report, "hitches.0.functions.0", "render");
    assert_text(report, "hitches.1.cause", "compile");
    assert_text(report, "hitches.2.cause", "app");
    assert_near(figure(report, "threads.0.rule_stages.unwrapped calls.ms"), 403 * 7 + 160);
    assert_true(json_is_null(member(report, "per_draw")));
    assert_true(json_is_null(member(report, "gpu.pipelines_first_used")));
    assert_null(member(report, "stages.draw"));
    assert_text(report, "unmeasured_stages.0", "draw");
}

static void the_driver_is_not_the_programs_hottest_function(void **state)
{
    (void)state;
    BEGIN(.sampled = true, .flight = true);
    fly(300, 6, 4, DRAWING);
    load_between(NULL, NULL);
    assert_text(report, "verdict.bound", "cpu-app");
    assert_says(profile.verdicts.advice, "jit: 100%");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(rates_cover_only_recorded_time, finish),
        cmocka_unit_test_teardown(what_reaches_across_a_gap_is_cut, finish),
        cmocka_unit_test_teardown(frames_beyond_a_gap_are_no_neighbours, finish),
        cmocka_unit_test_teardown(a_mark_gets_the_hitch_nearest_before_it, finish),
        cmocka_unit_test_teardown(a_range_may_be_given_by_clock_end_or_mark, finish),
        cmocka_unit_test_teardown(samples_tell_the_driver_from_the_program, finish),
        cmocka_unit_test_teardown(the_driver_is_not_the_programs_hottest_function, finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
