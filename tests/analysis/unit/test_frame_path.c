/* Whom the walk follows. The synthetic frames give the sums, and these tests the moments. */
#include "common/capture/records_wait.h"
#include "tests/analysis/unit/scene.h"

#define CONDITION "main;await;pthread_cond_wait@libc.so.6"
#define LOCK "main;take_lock;pthread_mutex_lock@libc.so.6"
#define SLEEP "run;throttle;clock_nanosleep@libc.so.6"

enum {
    MAIN_TID = SYNTHETIC_FIRST_TID,
    OTHER_TID = SYNTHETIC_FIRST_TID + SYNTHETIC_THREADS,
    COUNT = 120,
};

static const struct verdict *expect(enum bound bound)
{
    scene_load(WHOLE_CAPTURE);
    const struct verdict *run = &profile.verdicts.run;
    if (run->bound != bound)
        fail_msg("%s, not %s: %s", bound_name(run->bound), bound_name(bound), run->evidence);
    return run;
}

static void assert_line(const struct verdict *verdict, const char *line)
{
    struct path_line found = path_line_of(&verdict->path);
    assert_string_equal(found.text, line);
}

/* These three describe the frame that is written next. */
static void submit(double at_ms, double start_ms, double ms)
{
    struct gpu_span span = {synthetic_label(&capture, "world"), GPU_SPAN_PASS,
                            capture.now_ns + (uint64_t)(start_ms * NS_PER_MS),
                            (uint64_t)(ms * NS_PER_MS)};
    uint64_t submit_ns = capture.now_ns + (uint64_t)(at_ms * NS_PER_MS);
    synthetic_record(&capture, RECORD_GPU_SPANS, gpu_spans_record_code,
                     &(struct gpu_spans_record){0, capture.frame, submit_ns, 1, {span}});
}

static void switches(uint32_t tid, uint32_t running_us, uint32_t blocked_us, uint32_t again_us)
{
    struct switches_record record = {
        tid,
        capture.now_ns / NS_PER_US,
        3,
        {{CORE_RUNNING, running_us}, {CORE_BLOCKED, blocked_us}, {CORE_RUNNING, again_us}}};
    synthetic_record(&capture, RECORD_SWITCHES, switches_record_code, &record);
}

static void vsync_at(double period_ms)
{
    synthetic_record(
        &capture, RECORD_DISPLAY, display_record_code,
        &(struct display_record){1, PRESENT_MODE_FIFO, 1, (uint64_t)(period_ms * NS_PER_MS)});
}

static double jitter_ms(uint64_t *seed)
{
    return (double)(unit_random(seed) % 100) / 1000;
}

static void
a_full_queue_is_the_limit_although_the_thread_works_for_longer_than_it_waits(void **state)
{
    (void)state;
    BEGIN();
    for (int i = 0; i < COUNT; i++) {
        submit(14, 20, 20);
        FRAMES(1, 20, {{.stage_ms[STAGE_PRESENT] = 6}});
    }
    const struct verdict *verdict = expect(BOUND_GPU);
    assert_line(verdict, "Each frame: 20.0 ms waiting for the GPU.");
    assert_near(verdict->cpu_headroom, 0.3);
}

static void a_busy_gpu_that_ends_before_each_refresh_is_paced(void **state)
{
    (void)state;
    BEGIN();
    vsync_at(11);
    for (int i = 0; i < COUNT; i++) {
        submit(0.5, 0.5, 10);
        FRAMES(1, 11, {{.stage_ms[STAGE_PRESENT] = 10.5}});
    }
    assert_line(
        expect(BOUND_PACED),
        "Each frame: 0.50 ms on main, 10.0 ms waiting for the GPU, 0.50 ms waiting for vsync.");
}

static void a_gpu_that_misses_every_other_refresh_is_the_limit(void **state)
{
    (void)state;
    BEGIN();
    vsync_at(10);
    for (int i = 0; i < COUNT; i++) {
        submit(2, 2, 12);
        FRAMES(1, 20, {{.stage_ms[STAGE_PRESENT] = 18}});
    }
    assert_says(expect(BOUND_GPU)->evidence, "too slow for vsync at 100 fps");
}

static void spinning_in_a_present_is_a_wait(void **state)
{
    (void)state;
    BEGIN();
    FRAMES(COUNT, 21, {{.stage_ms[STAGE_PRESENT] = 14.7, .spinning_ms = 14.7}},
           .passes = {{"world", 2}});
    const struct verdict *verdict = expect(BOUND_PACED);
    assert_says(verdict->evidence, "main spins for 14.7 ms in vkQueuePresentKHR");
    assert_near(verdict->cpu_headroom, 0.7);
}

static void work_that_drifts_has_no_clock_at_any_rate(void **state)
{
    (void)state;
    uint64_t seed = 3;
    BEGIN();
    for (int i = 0; i < 5 * COUNT; i++)
        FRAMES(1, 1000.0 / 60 - 0.05 + jitter_ms(&seed));
    expect(BOUND_CPU_APP);
    assert_near(profile.verdicts.shares[BOUND_CPU_APP], 1);
}

static void the_thread_that_rests_as_the_wait_ends_is_followed_past_a_busier_one(void **state)
{
    (void)state;
    BEGIN(.others = {"guest", "database"}, .sampled = true);
    for (int i = 0; i < COUNT; i++) {
        switches(MAIN_TID, 0, 15000, 5000);
        switches(OTHER_TID, 15000, 5000, 0);
        switches(OTHER_TID + 1, 20000, 0, 0);
        FRAMES(1, 20, {{.blocked_ms = 15, .draws = 1}},
               {{{STACK("run;interpret"), 15}}, {{STACK("run;query"), 20}}});
    }
    assert_line(expect(BOUND_CPU_APP),
                "Each frame: 15.0 ms on guest (inferred), 5.0 ms on main (inferred).");
    assert_says(profile.verdicts.advice, "interpret");
}

static void a_thread_that_polls_too_often_to_list_its_sleeps_is_not_busy(void **state)
{
    (void)state;
    BEGIN(.others = {"input"}, .sampled = true);
    for (int i = 0; i < COUNT; i++) {
        struct switches_record polls = {
            OTHER_TID, capture.now_ns / NS_PER_US, 1, {{CORE_MIXED, 20000, 19700}}};
        synthetic_record(&capture, RECORD_SWITCHES, switches_record_code, &polls);
        switches(MAIN_TID, 0, 15000, 5000);
        FRAMES(1, 20, {{.blocked_ms = 15, .draws = 1}}, {{{STACK("run;poll_pads"), 0.3}}});
    }
    assert_null(strstr(expect(BOUND_PACED)->evidence, "input"));
}

static void a_guests_own_limiter_paces_the_frames(void **state)
{
    (void)state;
    BEGIN(.others = {"guest"}, .sampled = true);
    FRAMES(
        COUNT, 20,
        {{.blocked_ms = 18, .activities = {{STACK("main;draw"), 2}, {STACK(CONDITION), 18, true}}}},
        {{{STACK("run;interpret"), 12}, {STACK(SLEEP), 8, true}}});
    const struct verdict *verdict = expect(BOUND_PACED);
    assert_says(verdict->evidence, "guest sleeps for 8.0 ms");
    assert_near(verdict->cpu_headroom, 0.4);
}

static void clocked_frames_beside_a_database(int count, double period_ms)
{
    uint64_t seed = 5;
    BEGIN(.others = {"database"}, .sampled = true);
    for (int i = 1; i <= count; i++) {
        double ms = i * period_ms + jitter_ms(&seed) - ms_of(capture.now_ns);
        FRAMES(1, ms, {{.blocked_ms = ms - 3, .activities = {{STACK(CONDITION), ms - 3, true}}}},
               {{{STACK("run;query"), ms}}});
    }
}

static void a_busy_thread_is_not_blamed_for_frames_on_a_clock(void **state)
{
    (void)state;
    clocked_frames_beside_a_database(4 * COUNT,
                                     37.3); /* more than the seconds around a window hold */
    assert_line(expect(BOUND_PACED), "Each frame: 3.0 ms on main, 34.3 ms in a limiter.");
}

static void few_frames_at_an_odd_rate_cannot_tell_a_clock_from_a_busy_thread(void **state)
{
    (void)state;
    clocked_frames_beside_a_database(COUNT / 2, 17.3);
    assert_says(expect(BOUND_UNKNOWN)->evidence, "for a limiter, or for database");
}

static void few_frames_at_a_common_rate_have_a_clock(void **state)
{
    (void)state;
    clocked_frames_beside_a_database(COUNT / 2, 20);
    expect(BOUND_PACED);
}

static void sleeps_that_poll_a_full_gpu_are_no_limiter(void **state)
{
    (void)state;
    BEGIN(.sampled = true);
    for (int i = 0; i < COUNT; i++) {
        submit(19, 20, 20);
        FRAMES(1, 20,
               {{.blocked_ms = 17,
                 .activities = {{STACK(SLEEP), 17, true}, {STACK("main;draw"), 3}}}});
    }
    expect(BOUND_GPU);
}

static void sleeps_without_a_rate_beside_a_thread_that_never_rests_may_poll_for_it(void **state)
{
    (void)state;
    uint64_t seed = 7;
    BEGIN(.others = {"guest"}, .sampled = true);
    for (int i = 0; i < 3 * COUNT; i++) {
        double ms = 20 + 30 * jitter_ms(&seed);
        FRAMES(1, ms, {{.blocked_ms = ms - 3, .activities = {{STACK(SLEEP), ms - 3, true}}}},
               {{{STACK("run;interpret"), ms}}});
    }
    assert_says(expect(BOUND_UNKNOWN)->evidence, "for a limiter, or for guest");
}

static void frames_that_fill_the_swapchain_do_not_hide_vsync(void **state)
{
    (void)state;
    uint64_t seed = 9;
    BEGIN();
    vsync_at(0);
    FRAMES(12, 27, .passes = {{"world", 3}});
    for (int i = 1; i <= 36; i++) {
        double ms = 12 * 27 + i * 1000.0 / 30 + jitter_ms(&seed) - ms_of(capture.now_ns);
        FRAMES(1, ms, {{.stage_ms[STAGE_PRESENT] = ms - 27}}, .passes = {{"world", 3}});
    }
    assert_says(expect(BOUND_PACED)->evidence, "may be missing every other refresh");
}

static void of_two_threads_that_fit_equally_neither_is_on_the_path(void **state)
{
    (void)state;
    BEGIN(.others = {"guest", "database"}, .sampled = true);
    FRAMES(COUNT, 23, {{.blocked_ms = 18}},
           {{{STACK("run;interpret"), 23}}, {{STACK("run;query"), 23}}});
    const struct verdict *verdict = expect(BOUND_CPU_APP);
    assert_says(verdict->evidence, "guest");
    assert_says(verdict->evidence, "database");
    assert_null(verdict->path.parts[0].thread);
    assert_string_equal(profile.verdicts.advice, "");
}

static void frames_beside_a_database(size_t count)
{
    FRAMES(count, 16, {{.blocked_ms = 12, .activities = {{STACK(SLEEP), 12, true}}}},
           {{{0}}, {{STACK("run;query"), 16}}});
}

static const struct hitch *wait_for_a_saver(const char *wait, bool is_owner_known)
{
    BEGIN(.others = {"saver", "database"}, .sampled = true);
    frames_beside_a_database(20);
    if (is_owner_known)
        synthetic_record(
            &capture, RECORD_MUTEX_WAIT, mutex_wait_record_code,
            &(struct mutex_wait_record){capture.now_ns / NS_PER_US + 9000, MAIN_TID, OTHER_TID});
    FRAMES(1, 100, {{.blocked_ms = 96, .activities = {{STACK(wait), 96, true}}}},
           {{{STACK("run;compress"), is_owner_known ? 100 : 0}}, {{STACK("run;query"), 100}}});
    frames_beside_a_database(20);
    scene_load(WHOLE_CAPTURE);
    assert_int_equal(profile.hitches.all.count, 1);
    assert_int_equal(profile.hitches.all.items->cause, CAUSE_BLOCKED);
    return profile.hitches.all.items;
}

static void a_hitch_on_a_mutex_names_its_owner_and_both_functions(void **state)
{
    (void)state;
    const struct hitch *hitch = wait_for_a_saver(LOCK, true);
    assert_string_equal(hitch->waited_for, "saver");
    assert_false(hitch->is_inferred);
    assert_int_equal(hitch->functions.count, 2);
    assert_string_equal(hitch->functions.items[0].name, "compress");
    assert_string_equal(hitch->functions.items[1].name, "take_lock");
}

static void a_thread_that_is_always_busy_is_not_blamed_for_a_hitch(void **state)
{
    (void)state;
    const struct hitch *hitch = wait_for_a_saver(CONDITION, false);
    assert_null(hitch->waited_for);
    assert_int_equal(hitch->functions.count, 1);
    assert_string_equal(hitch->functions.items[0].name, "await");
}

static void a_program_that_waits_for_input_is_idle_beside_a_busy_thread(void **state)
{
    (void)state;
    BEGIN(.others = {"database"}, .sampled = true);
    for (int i = 0; i < 12; i++) {
        double ms = 150 + 67 * (i % 5);
        FRAMES(
            1, ms,
            {{.blocked_ms = ms - 2, .activities = {{STACK("main;poll@libc.so.6"), ms - 2, true}}}},
            {{{STACK("run;query"), ms}}});
    }
    expect(BOUND_IDLE);
}

static void other_verdicts_of_a_run_are_named_with_their_shares(void **state)
{
    (void)state;
    char bytes[256];
    struct text text = TEXT_IN(bytes);
    verdict_text_shares(&text, BOUND_GPU,
                        (double[BOUND_COUNT]){[BOUND_GPU] = 0.97, [BOUND_IDLE] = 0.03});
    assert_string_equal(bytes, "");
    verdict_text_shares(
        &text, BOUND_PACED,
        (double[BOUND_COUNT]){[BOUND_PACED] = 0.58, [BOUND_GPU] = 0.3, [BOUND_IDLE] = 0.12});
    assert_string_equal(bytes, "This holds for 58% of the time. It is idle for 12%, and GPU-bound "
                               "for 30%; --seconds shows when.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_full_queue_is_the_limit_although_the_thread_works_for_longer_than_it_waits),
        SCENE_TEST(a_busy_gpu_that_ends_before_each_refresh_is_paced),
        SCENE_TEST(a_gpu_that_misses_every_other_refresh_is_the_limit),
        SCENE_TEST(spinning_in_a_present_is_a_wait),
        SCENE_TEST(work_that_drifts_has_no_clock_at_any_rate),
        SCENE_TEST(the_thread_that_rests_as_the_wait_ends_is_followed_past_a_busier_one),
        SCENE_TEST(a_thread_that_polls_too_often_to_list_its_sleeps_is_not_busy),
        SCENE_TEST(a_guests_own_limiter_paces_the_frames),
        SCENE_TEST(a_busy_thread_is_not_blamed_for_frames_on_a_clock),
        SCENE_TEST(few_frames_at_an_odd_rate_cannot_tell_a_clock_from_a_busy_thread),
        SCENE_TEST(few_frames_at_a_common_rate_have_a_clock),
        SCENE_TEST(sleeps_that_poll_a_full_gpu_are_no_limiter),
        SCENE_TEST(sleeps_without_a_rate_beside_a_thread_that_never_rests_may_poll_for_it),
        SCENE_TEST(frames_that_fill_the_swapchain_do_not_hide_vsync),
        SCENE_TEST(of_two_threads_that_fit_equally_neither_is_on_the_path),
        SCENE_TEST(a_hitch_on_a_mutex_names_its_owner_and_both_functions),
        SCENE_TEST(a_thread_that_is_always_busy_is_not_blamed_for_a_hitch),
        SCENE_TEST(a_program_that_waits_for_input_is_idle_beside_a_busy_thread),
        cmocka_unit_test(other_verdicts_of_a_run_are_named_with_their_shares),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
