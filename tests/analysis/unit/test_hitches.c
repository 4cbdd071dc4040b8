#include "tests/analysis/unit/scene.h"

enum {
    AROUND = 20
};

/* 4 ms of the program's work, 2 ms of draws, and 10 ms of waiting for the display. */
#define CALM_THREAD .stage_ms[STAGE_DRAW] = 2, .stage_ms[STAGE_PRESENT] = 10
#define CALM_PASS {"world", 5}

static void normal_frames(size_t count)
{
    FRAMES(count, 16, {{CALM_THREAD}}, .passes = {CALM_PASS});
}

static const struct hitch *expect(uint64_t frame, enum cause cause)
{
    scene_load(WHOLE_CAPTURE);
    assert_int_equal(profile.hitches.all.count, 1);
    const struct hitch *hitch = hitches_find(&profile.hitches, frame);
    assert_non_null(hitch);
    if (hitch->cause != cause)
        fail_msg("%s, not %s: %s", cause_name(hitch->cause), cause_name(cause), hitch->evidence);
    return hitch;
}

static const char *expect_of(enum cause cause, struct synthetic_options options,
                             const struct synthetic_frame *slow)
{
    scene_finish(NULL);
    synthetic_init(&capture, options);
    normal_frames(AROUND);
    synthetic_frames(&capture, 1, slow);
    normal_frames(AROUND);
    const struct hitch *hitch = expect(AROUND, cause);
    assert_near(hitch->excess_ms, slow->ms - 16);
    return hitch->evidence;
}

#define EXPECT(cause, ...) \
    expect_of(cause, (struct synthetic_options){0}, &(struct synthetic_frame){__VA_ARGS__})

static size_t hitches_with(double usual_ms, double slow_ms)
{
    scene_finish(NULL);
    BEGIN();
    FRAMES(AROUND, usual_ms);
    FRAMES(1, slow_ms);
    FRAMES(AROUND, usual_ms);
    scene_load(WHOLE_CAPTURE);
    return profile.hitches.all.count;
}

static void a_hitch_is_long_both_in_ms_and_in_proportion(void **state)
{
    (void)state;
    assert_int_equal(hitches_with(16.7, 33.3), 1);
    assert_int_equal(hitches_with(16.7, 28), 0);
    assert_int_equal(hitches_with(1, 8.5), 0);
    assert_int_equal(hitches_with(1, 9.5), 1);
    assert_int_equal(hitches_with(40, 61), 1);
    assert_int_equal(hitches_with(40, 58), 0);
    assert_int_equal(hitches_with(30, 48), 0);
    assert_int_equal(hitches_with(200, 200), 0);
}

static void steady_frames_with_noise_or_steps_have_none(void **state)
{
    (void)state;
    BEGIN();
    uint64_t seed = 7;
    const double levels_ms[] = {16, 70, 200, 8, 33};
    for (size_t i = 0; i < 100 * COUNT_OF(levels_ms); i++)
        FRAMES(1, levels_ms[i / 100] * (0.85 + 0.003 * (double)(unit_random(&seed) % 100)));
    scene_load(WHOLE_CAPTURE);
    assert_int_equal(profile.hitches.all.count, 0);
}

static void the_last_frame_and_each_of_a_burst_can_be_one(void **state)
{
    (void)state;
    BEGIN();
    normal_frames(AROUND);
    FRAMES(5, 60);
    normal_frames(AROUND);
    FRAMES(1, 60);
    scene_load(WHOLE_CAPTURE);
    assert_int_equal(profile.hitches.all.count, 6);
    assert_int_equal(profile.hitches.all.items[5].frame, 2 * AROUND + 5);
}

static void compiling_is_creation_or_first_use(void **state)
{
    (void)state;
    assert_says(EXPECT(CAUSE_COMPILE, 116, {{CALM_THREAD, .stage_ms[STAGE_COMPILE] = 40}},
                       .passes = {CALM_PASS}, .pipelines_created = 2),
                "2 pipelines created (9e3779b97f4a7c15, 3c6ef372fe94f82a); "
                "main: app +60.0 ms, compile +40.0 ms "
                "(vkCreateGraphicsPipelines)");
    assert_says(EXPECT(CAUSE_COMPILE, 100, {{.stage_ms[STAGE_DRAW] = 95}}, .passes = {CALM_PASS},
                       .pipelines_first_used = 1),
                "1 pipeline first used");
    EXPECT(CAUSE_DRIVER, 100, {{.stage_ms[STAGE_DRAW] = 95}}, .passes = {CALM_PASS});
}

static void only_a_software_driver_compiles_in_gpu_time(void **state)
{
    (void)state;
    struct synthetic_frame slow = {
        100, {{.stage_ms[STAGE_WAIT] = 95}}, .passes = {{"world", 95}}, .pipelines_first_used = 1};
    expect_of(CAUSE_COMPILE, (struct synthetic_options){.software = true}, &slow);
    expect_of(CAUSE_GPU, (struct synthetic_options){0}, &slow);
}

static void an_upload_takes_the_work_that_prepares_it(void **state)
{
    (void)state;
    EXPECT(CAUSE_UPLOAD, 60, {{.stage_ms[STAGE_UPLOAD] = 50}}, .passes = {CALM_PASS});
    assert_says(EXPECT(CAUSE_UPLOAD, 60, {{.upload_bytes = 25000000}}, .passes = {CALM_PASS}),
                "25.0 MB uploaded");
    EXPECT(CAUSE_APP, 200, {{.upload_bytes = 2000000}}, .passes = {CALM_PASS});
}

static void a_readback_takes_the_wait_that_it_forces(void **state)
{
    (void)state;
    EXPECT(CAUSE_READBACK, 60, {{.stage_ms[STAGE_READBACK] = 50, .blocked_ms = 48}},
           .passes = {CALM_PASS});
    assert_says(EXPECT(CAUSE_READBACK, 60, {{.stage_ms[STAGE_WAIT] = 50, .readback_bytes = 4096}},
                       .passes = {CALM_PASS}),
                "4.1 kB read back");
}

static void gpu_work_is_found_in_the_earlier_frame_that_submitted_it(void **state)
{
    (void)state;
    BEGIN();
    normal_frames(AROUND - 1);
    FRAMES(1, 16, {{CALM_THREAD}}, .passes = {CALM_PASS, {"bloom", 80}});
    FRAMES(1, 76, {{.stage_ms[STAGE_WAIT] = 70}}, .passes = {CALM_PASS});
    normal_frames(AROUND);
    assert_says(expect(AROUND, CAUSE_GPU)->evidence,
                "GPU +80.0 ms for frame 19, most in \"bloom\"");
}

static void time_outside_calls_is_work_a_block_or_preemption(void **state)
{
    (void)state;
    EXPECT(CAUSE_APP, 100, .passes = {CALM_PASS});
    EXPECT(CAUSE_BLOCKED, 100, {{.blocked_ms = 92}}, .passes = {CALM_PASS});
    assert_says(EXPECT(CAUSE_PREEMPTED, 100, {{.stage_ms[STAGE_DRAW] = 40, .runnable_ms = 93}},
                       .passes = {CALM_PASS}),
                "waiting for a core +93.0 ms");
    EXPECT(CAUSE_BLOCKED, 100, {{.stage_ms[STAGE_PRESENT] = 94}}, .passes = {CALM_PASS});
}

static void work_on_a_loaded_machine_is_still_work(void **state)
{
    (void)state;
    EXPECT(CAUSE_APP, 300, {{.runnable_ms = 220}}, .passes = {CALM_PASS});
}

static void many_small_parts_have_no_cause(void **state)
{
    (void)state;
    EXPECT(CAUSE_UNKNOWN, 116,
           {{.stage_ms = {[STAGE_DRAW] = 27,
                          [STAGE_UPLOAD] = 25,
                          [STAGE_READBACK] = 25,
                          [STAGE_PRESENT] = 10}}},
           .passes = {CALM_PASS});
}

static void a_thread_that_waits_or_spins_for_the_culprit_is_not_blamed(void **state)
{
    (void)state;
    for (int spins = 0; spins < 2; spins++) {
        scene_finish(NULL);
        BEGIN(.threads = {"submit", "record"});
        FRAMES(AROUND, 16, {{.blocked_ms = 14}, {.blocked_ms = 8}});
        FRAMES(1, 116,
               {{.blocked_ms = spins ? 0 : 114}, {.stage_ms[STAGE_COMPILE] = 90, .draws = 1}});
        FRAMES(AROUND, 16, {{.blocked_ms = 14}, {.blocked_ms = 8}});
        assert_says(expect(AROUND, CAUSE_COMPILE)->evidence, "record: compile");
    }
}

/* The guest thread works all the time, and the video thread waits for something. */
static void wait_beside_a_guest(const char *wait, const char *guest_work)
{
    BEGIN(.others = {"guest"}, .sampled = true);
    uint32_t idle = STACK("main;next_frame;pthread_cond_wait@libc.so.6"), usual = STACK("run;step");
    FRAMES(AROUND, 16, {{.blocked_ms = 12, .activities = {{idle, 12, true}}}}, {{{usual, 16}}});
    FRAMES(1, 100, {{.blocked_ms = 96, .activities = {{STACK(wait), 96, true}}}},
           {{{STACK(guest_work), 100}}});
    FRAMES(400, 16, {{.blocked_ms = 12, .activities = {{idle, 12, true}}}}, {{{usual, 16}}});
}

static void work_on_a_thread_without_calls_is_found(void **state)
{
    (void)state;
    wait_beside_a_guest("main;next_frame;pthread_cond_wait@libc.so.6", "run;recompile");
    const struct hitch *hitch = expect(AROUND, CAUSE_APP);
    assert_int_equal(hitch->functions.count, 2);
    assert_string_equal(hitch->functions.items[0].name, "recompile");
    assert_string_equal(hitch->functions.items[1].name, "next_frame");
    assert_near(hitch->functions.items[1].excess_ms, 84);
}

static void a_wait_for_a_file_names_the_caller_that_asked(void **state)
{
    (void)state;
    wait_beside_a_guest("main;load_save;fread@libc.so.6;read@libc.so.6", "run;step");
    const struct grown_call *function = expect(AROUND, CAUSE_BLOCKED)->functions.items;
    assert_string_equal(function->name, "load_save");
    assert_string_equal(function->callee, "fread");
    assert_true(function->blocked);
}

static void groups_come_by_time_lost_and_keep_to_the_range(void **state)
{
    (void)state;
    BEGIN();
    for (int i = 1; i <= 3; i++) {
        normal_frames(200);
        FRAMES(1, 36 + 10 * i);
    }
    normal_frames(200);
    FRAMES(1, 116, {{.blocked_ms = 110}});
    normal_frames(200);
    scene_load(WHOLE_CAPTURE);
    const struct hitch_group *groups = profile.hitches.groups;
    assert_int_equal(profile.hitches.group_count, 2);
    assert_true(groups[0].cause == CAUSE_APP && groups[0].count == 3 && groups[0].worst == 2);
    assert_near(groups[0].excess_ms, 120);

    scene_load((struct profile_options){8 * NS_PER_S, UINT64_MAX});
    assert_int_equal(profile.hitches.all.count, 2);
    assert_int_equal(groups[0].cause, CAUSE_BLOCKED);
}

static void among_thousands_a_long_one_still_gets_its_functions(void **state)
{
    (void)state;
    BEGIN(.sampled = true);
    normal_frames(AROUND);
    for (int i = 0; i < 1100; i++) {
        FRAMES(1, 33, {{.activities = {{STACK("main;collect"), 20}}}});
        normal_frames(7);
    }
    FRAMES(1, 90, {{.activities = {{STACK("main;save"), 80}}}});
    scene_load(WHOLE_CAPTURE);
    const struct hitch *hitches = profile.hitches.all.items;
    assert_int_equal(profile.hitches.groups[0].count, 1101);
    assert_string_equal(hitches[999].functions.items[0].name, "collect");
    assert_says(hitches[1001].evidence, "--frame");
    assert_string_equal(hitches[1100].functions.items[0].name, "save");
}

static void the_chosen_frame_keeps_its_passes_in_a_long_capture(void **state)
{
    (void)state;
    BEGIN();
    normal_frames(AROUND);
    FRAMES(1, 16, {{CALM_THREAD}}, .passes = {CALM_PASS, {"blur", 1}, {"blur", 6}});
    normal_frames(2000);
    scene_load((struct profile_options){.to_ns = UINT64_MAX, .has_frame = true, .frame = AROUND});
    const struct frame_comparison *comparison = profile.hitches.chosen;
    assert_near(comparison->gpu.ms, 12);
    assert_int_equal(comparison->gpu.passes.count, 2);
    const struct frame_pass *passes = comparison->gpu.passes.items;
    assert_true(passes[0].count == 2 && passes[0].usual_ms == 0);
    assert_near(passes[0].ms, 7);
    assert_near(passes[1].usual_ms, 5);
}

static void a_stopped_process_is_no_threads_fault(void **state)
{
    (void)state;
    BEGIN();
    normal_frames(AROUND);
    synthetic_record(&capture, RECORD_PROCESS_STOP, process_stop_record_code,
                     &(struct process_stop_record){capture.now_ns + NS_PER_MS, 3 * NS_PER_S});
    FRAMES(1, 3016, {{CALM_THREAD, .stage_ms[STAGE_COMPILE] = 3000}});
    normal_frames(AROUND);
    assert_says(expect(AROUND, CAUSE_STOPPED)->evidence, "stood still for 3000 ms");
    assert_says(profile.warnings.strings.items[0], "stood still for 3.0 s from 0.3 s on");

    scene_load((struct profile_options){3400 * NS_PER_MS, UINT64_MAX});
    assert_int_equal(profile.warnings.strings.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_hitch_is_long_both_in_ms_and_in_proportion),
        SCENE_TEST(steady_frames_with_noise_or_steps_have_none),
        SCENE_TEST(the_last_frame_and_each_of_a_burst_can_be_one),
        SCENE_TEST(compiling_is_creation_or_first_use),
        SCENE_TEST(only_a_software_driver_compiles_in_gpu_time),
        SCENE_TEST(an_upload_takes_the_work_that_prepares_it),
        SCENE_TEST(a_readback_takes_the_wait_that_it_forces),
        SCENE_TEST(gpu_work_is_found_in_the_earlier_frame_that_submitted_it),
        SCENE_TEST(time_outside_calls_is_work_a_block_or_preemption),
        SCENE_TEST(work_on_a_loaded_machine_is_still_work),
        SCENE_TEST(many_small_parts_have_no_cause),
        SCENE_TEST(a_stopped_process_is_no_threads_fault),
        SCENE_TEST(a_thread_that_waits_or_spins_for_the_culprit_is_not_blamed),
        SCENE_TEST(work_on_a_thread_without_calls_is_found),
        SCENE_TEST(a_wait_for_a_file_names_the_caller_that_asked),
        SCENE_TEST(groups_come_by_time_lost_and_keep_to_the_range),
        SCENE_TEST(among_thousands_a_long_one_still_gets_its_functions),
        SCENE_TEST(the_chosen_frame_keeps_its_passes_in_a_long_capture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
