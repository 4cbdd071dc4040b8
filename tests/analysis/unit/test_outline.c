#include "tests/analysis/unit/scene.h"

#define VSYNC_MS (1000.0 / 60)
#define SLEEP "main;rest;nanosleep@libc.so.6"
#define CONDITION "main;await;pthread_cond_wait@libc.so.6;__futex_abstimed_wait_common@libc.so.6"
#define LOCK "main;take_lock;pthread_mutex_lock@libc.so.6;__lll_lock_wait@libc.so.6"
#define EVENTS "main;next_event;poll@libc.so.6"

static void begin(void)
{
    scene_finish(NULL);
    BEGIN(.others = {"guest"}, .sampled = true);
    FRAMES(1, 30);
}

static void play_with(size_t count, uint64_t draws)
{
    FRAMES(count, VSYNC_MS,
           {{.stage_ms[STAGE_PRESENT] = 12,
             .draws = draws,
             .activities = {{STACK("main;draw"), 4},
                            {STACK("main;vkQueuePresentKHR@libdrawprof.so"), 12, true,
                             STAGE_PRESENT}}}},
           {{{STACK("guest;step"), 8}}}, {{"world", 3}});
}

static void play(size_t count)
{
    play_with(count, 100);
}

static void work(size_t count, double ms, uint64_t draws)
{
    FRAMES(count, ms, {{.draws = draws, .activities = {{STACK("main;load"), ms}}}});
}

static struct synthetic_frame waiting(const char *stack, double ms)
{
    return (struct synthetic_frame){
        ms, {{.blocked_ms = ms - 2, .draws = 100, .activities = {{STACK(stack), ms - 2, true}}}}};
}

static void wait_in(const char *stack, double ms)
{
    struct synthetic_frame frame = waiting(stack, ms);
    synthetic_frames(&capture, 1, &frame);
}

static void expect(size_t startup_frames, size_t hitches, size_t pauses, enum bound bound)
{
    scene_load(WHOLE_CAPTURE);
    assert_int_equal(profile.outline.startup_frames, startup_frames);
    assert_int_equal(profile.hitches.all.count, hitches);
    assert_int_equal(profile.outline.pauses.count, pauses);
    if (profile.verdicts.run.bound != bound)
        fail_msg("%s: %s", bound_name(profile.verdicts.run.bound), profile.verdicts.run.evidence);
}

static void expect_only_play_after(size_t startup_frames)
{
    expect(startup_frames, 0, 0, BOUND_PACED);
    assert_near(profile.frames.time.ms.max, VSYNC_MS);
}

static void a_loading_screen_of_any_length_is_start_up(void **state)
{
    (void)state;
    for (size_t frames = 3; frames < 400; frames *= 5) {
        begin();
        work(frames, 100, 100);
        play(200);
        expect_only_play_after(1 + frames);
    }
    begin();
    work(2000, 60, 2);
    play(60);
    expect_only_play_after(2001);

    begin();
    for (int i = 0; i < 30; i++)
        wait_in(SLEEP, 250);
    play(200);
    expect_only_play_after(31);
}

static void so_is_an_irregular_one(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed < 20; seed++) {
        uint64_t random = seed * 7919;
        begin();
        for (int i = 0; i < 40; i++)
            work(1, unit_random(&random) % 3 ? 60 + (double)(unit_random(&random) % 300) : 10, 100);
        work(1, 200, 100);
        play(200);
        expect_only_play_after(42);
    }
}

static void and_one_after_a_splash(void **state)
{
    (void)state;
    begin();
    play(10);
    work(1, 3000, 100);
    play(200);
    expect_only_play_after(12);

    begin();
    play(30);
    work(1, 3000, 100);
    play(200);
    expect_only_play_after(32);

    begin();
    play(50);
    work(20, 150, 100);
    play(200);
    expect_only_play_after(71);

    begin();
    play_with(90, 1);
    wait_in(SLEEP, 3000);
    play(200);
    expect_only_play_after(92);
}

static void an_early_hitch_is_not(void **state)
{
    (void)state;
    begin();
    play(8);
    work(1, 300, 100);
    play(200);
    expect(1, 1, 0, BOUND_PACED);

    begin();
    work(30, 100, 100);
    play(30);
    work(1, 2000, 100);
    play(200);
    expect(31, 1, 0, BOUND_PACED);
}

static void nor_is_a_program_that_is_slow(void **state)
{
    (void)state;
    begin();
    work(100, 300, 100);
    expect(1, 0, 0, BOUND_CPU_APP);

    begin();
    work(300, 90, 100);
    play_with(400, 5);
    expect(1, 0, 0, BOUND_CPU_APP);

    begin();
    work(300, 90, 100);
    play(40);
    expect(1, 0, 0, BOUND_CPU_APP);

    begin();
    FRAMES(100, 90, {{.stage_ms[STAGE_WAIT] = 85, .draws = 100}}, .passes = {{"world", 88}});
    play(200);
    expect(1, 0, 0, BOUND_GPU);
}

static void the_advice_is_not_about_loading(void **state)
{
    (void)state;
    begin();
    work(30, 200, 1);
    FRAMES(100, 23, {{.draws = 100, .activities = {{STACK("main;simulate"), 23}}}});
    expect(31, 0, 0, BOUND_CPU_APP);
    assert_says(profile.verdicts.advice, "simulate: 100%");
}

static void play_around(struct synthetic_frame frame, size_t count)
{
    play(120);
    synthetic_frames(&capture, count, &frame);
    play(120);
}

static void expect_pause(double ms)
{
    expect(1, 0, 1, BOUND_PACED);
    const struct time_span *pause = profile.outline.pauses.items;
    assert_near(ms_of(pause->start_ns), 2030);
    assert_near(ms_of(pause->end_ns - pause->start_ns), ms);
    assert_int_equal(profile.frames.time.ms.count, 240);
    assert_near(profile.frames.time.slowest_percent_ms, VSYNC_MS);
    assert_int_equal(profile.verdicts.windows.items[3].bound, BOUND_IDLE);
}

static void idle_threads_and_a_hidden_window_are_pauses(void **state)
{
    (void)state;
    const char *const waits[] = {SLEEP, CONDITION, EVENTS};
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        begin();
        play_around(waiting(waits[i], 3000), 1);
        expect_pause(3000);
    }
    begin();
    play_around(waiting(SLEEP, 1000), 40);
    expect_pause(40000);

    begin();
    play_around((struct synthetic_frame){5000, {{.stage_ms[STAGE_PRESENT] = 4995}}}, 1);
    expect_pause(5000);

    begin();
    play_around((struct synthetic_frame){1000, {{.stage_ms[STAGE_PRESENT] = 995}}}, 40);
    expect_pause(40000);
}

static void a_thread_that_always_reads_does_not_end_a_pause(void **state)
{
    (void)state;
    begin();
    uint32_t reads = STACK("input;read@libc.so.6");
    FRAMES(120, VSYNC_MS, {{.stage_ms[STAGE_PRESENT] = 12, .draws = 100}},
           {{{reads, VSYNC_MS, true}}});
    struct synthetic_frame frame = waiting(CONDITION, 3000);
    frame.others[0][0] = (struct synthetic_activity){reads, 3000, true};
    synthetic_frames(&capture, 1, &frame);
    play(120);
    expect_pause(3000);
}

static void expect_hitch(struct synthetic_frame frame, enum cause cause)
{
    play_around(frame, 1);
    expect(1, 1, 0, BOUND_PACED);
    assert_int_equal(profile.hitches.all.items[0].cause, cause);
    assert_near(profile.frames.time.ms.max, frame.ms);
    begin();
}

static void a_short_sleep_a_hold_up_and_work_are_hitches(void **state)
{
    (void)state;
    begin();
    expect_hitch(waiting(SLEEP, 300), CAUSE_BLOCKED);
    expect_hitch(waiting(LOCK, 3000), CAUSE_BLOCKED);
    expect_hitch(waiting("main;load;fread@libc.so.6;read@libc.so.6", 3000), CAUSE_BLOCKED);
    for (enum stage stage = STAGE_WAIT; stage <= STAGE_PRESENT; stage++) {
        struct synthetic_frame frame = {3000, .passes = {{"world", 2990}}};
        frame.threads[0].stage_ms[stage] = 2995;
        expect_hitch(frame, CAUSE_GPU);
    }

    struct synthetic_frame frame = waiting(CONDITION, 3000);
    frame.others[0][0] = (struct synthetic_activity){STACK("guest;recompile"), 3000};
    expect_hitch(frame, CAUSE_APP);
    frame = waiting(CONDITION, 3000);
    frame.others[0][0] = (struct synthetic_activity){STACK("guest;read@libc.so.6"), 3000, true};
    expect_hitch(frame, CAUSE_BLOCKED);
}

static void draw_on_change(const char *wait, size_t changes, size_t burst)
{
    uint64_t seed = 9;
    for (size_t i = 0; i < changes; i++) {
        wait_in(wait, 150 + (double)(unit_random(&seed) % 2500));
        play(burst);
    }
}

static void a_program_that_draws_on_change_is_idle(void **state)
{
    (void)state;
    for (size_t burst = 0; burst < 10; burst += 3) {
        begin();
        draw_on_change(SLEEP, 20, burst);
        expect(1, 0, 0, BOUND_IDLE);
    }
    for (size_t changes = 4; changes < 12; changes++) {
        begin();
        draw_on_change(SLEEP, changes, 2);
        expect(1, 0, 0, BOUND_IDLE);
    }
    begin();
    draw_on_change(EVENTS, 20, 30);
    expect(1, 0, 0, BOUND_IDLE);

    begin();
    for (int i = 0; i < 10; i++)
        wait_in(SLEEP, 2500);
    expect(1, 0, 0, BOUND_IDLE);
    assert_null(strstr(profile.verdicts.run.evidence, "fps"));
}

static void without_samples_that_is_in_doubt(void **state)
{
    (void)state;
    begin();
    draw_on_change(SLEEP, 20, 0);
    expect(1, 0, 0, BOUND_IDLE);
    assert_says(profile.verdicts.run.evidence, "nothing limits its frame rate");

    scene_finish(NULL);
    BEGIN();
    FRAMES(1, 30);
    for (int i = 0; i < 20; i++) {
        double ms = 150 + i * 37 % 200;
        FRAMES(1, ms, {{.blocked_ms = ms - 2, .draws = 100}});
    }
    expect(1, 0, 0, BOUND_IDLE);
    assert_says(profile.verdicts.run.evidence, "Without samples, waiting for a slow thread");
}

static void so_is_one_that_polls_behind_a_blinking_cursor(void **state)
{
    (void)state;
    begin();
    struct synthetic_frame frame = {114, {{.blocked_ms = 96}}};
    for (int i = 0; i < 12; i++)
        frame.threads[0].activities[i] = (struct synthetic_activity){STACK(SLEEP), 8, true};
    synthetic_frames(&capture, 60, &frame);
    expect(1, 0, 0, BOUND_IDLE);
}

static void its_work_can_still_be_a_hitch(void **state)
{
    (void)state;
    begin();
    draw_on_change(EVENTS, 10, 5);
    work(1, 400, 100);
    draw_on_change(EVENTS, 10, 5);
    expect(1, 1, 0, BOUND_IDLE);
    assert_near(profile.hitches.all.items[0].usual_ms, VSYNC_MS);
}

static void a_slow_limiter_and_repeated_freezes_are_not_idle(void **state)
{
    (void)state;
    begin();
    for (int i = 0; i < 40; i++)
        wait_in(SLEEP, i == 20 ? 500 : 125);
    expect(1, 1, 0, BOUND_PACED);

    begin();
    for (int i = 0; i < 6; i++) {
        play(20);
        wait_in(SLEEP, 700);
    }
    expect(1, 6, 0, BOUND_PACED);

    begin();
    play(120);
    for (int i = 0; i < 3; i++) {
        wait_in(SLEEP, 300);
        play(8);
    }
    expect(1, 3, 0, BOUND_PACED);
}

static void the_gaps_of_a_games_menu_are_pauses(void **state)
{
    (void)state;
    begin();
    play(1200);
    draw_on_change(EVENTS, 6, 2);
    play(100);
    expect(1, 0, 6, BOUND_PACED);
}

static const struct hitch *end_with(struct synthetic_frame frame, bool exits)
{
    synthetic_unfinished_frame(&capture, &frame);
    if (exits) {
        scene_load(WHOLE_CAPTURE);
    } else {
        profile_init(&profile, &WHOLE_CAPTURE);
        synthetic_feed(&capture, &profile);
    }
    return hitches_freeze(&profile.hitches);
}

static void a_freeze_at_the_end_has_the_stack_that_is_stuck(void **state)
{
    (void)state;
    for (int exits = 0; exits < 2; exits++) {
        begin();
        play(120);
        const struct hitch *freeze = end_with(waiting(LOCK, 6170), exits);
        assert_non_null(freeze);
        assert_true(freeze->frame == 121 && freeze->cause == CAUSE_BLOCKED);
        assert_near(freeze->ms, 6170);
        assert_near(freeze->usual_ms, VSYNC_MS);
        assert_string_equal(freeze->evidence,
                            "main waits for a lock in pthread_mutex_lock < take_lock < main.");
        assert_int_equal(profile.hitches.all.count, 1);
    }
    scene_load((struct profile_options){.to_ns = 2 * NS_PER_S});
    assert_int_equal(profile.hitches.all.count, 0);
}

static void it_may_be_that_of_a_thread_without_calls(void **state)
{
    (void)state;
    begin();
    play(120);
    struct synthetic_frame frame = waiting(CONDITION, 3000);
    frame.others[0][0] = (struct synthetic_activity){STACK("guest;loop;test"), 1400};
    frame.others[0][1] = (struct synthetic_activity){STACK("guest;loop;retry"), 1400};
    const struct hitch *freeze = end_with(frame, false);
    assert_int_equal(freeze->cause, CAUSE_APP);
    assert_says(freeze->evidence, "guest keeps running in loop < guest. main waits for another");

    /* Not if it only goes on as before. */
    begin();
    play(120);
    frame = waiting(CONDITION, 3000);
    frame.others[0][0] = (struct synthetic_activity){STACK("guest;step"), 3000};
    assert_string_equal(end_with(frame, false)->functions.items[0].name, "await");
}

static void a_busy_thread_without_samples_is_named(void **state)
{
    (void)state;
    begin();
    play(120);
    synthetic_record(
        &capture, RECORD_UNSAMPLED_THREAD, unsampled_thread_record_code,
        &(struct unsampled_thread_record){5 * NS_PER_S, 7, "jit", .running_ns = 2 * NS_PER_S});
    assert_says(end_with(waiting(CONDITION, 3000), false)->evidence,
                "jit keeps running outside the API; without samples");
}

static void without_samples_a_freeze_has_its_stage(void **state)
{
    (void)state;
    BEGIN();
    FRAMES(120, VSYNC_MS);
    const struct hitch *freeze =
        end_with((struct synthetic_frame){4000, {{.stage_ms[STAGE_WAIT] = 3999}}}, false);
    assert_int_equal(freeze->cause, CAUSE_GPU);
    assert_says(freeze->evidence, "main is blocked in the stage wait; without samples");
}

static void teardown_a_slow_frame_and_idleness_are_no_freeze(void **state)
{
    (void)state;
    begin();
    play(120);
    assert_null(end_with(waiting(SLEEP, 1500), true));

    begin();
    work(10, 2000, 100);
    assert_null(end_with((struct synthetic_frame){1900}, false));
    begin();
    play(120);
    work(2, 1200, 100);
    assert_non_null(end_with((struct synthetic_frame){3000}, false));

    begin();
    play(3);
    assert_null(end_with(waiting(EVENTS, 9000), false));
    assert_int_equal(profile.verdicts.run.bound, BOUND_IDLE);

    begin();
    draw_on_change(EVENTS, 10, 2);
    assert_null(end_with(waiting(EVENTS, 9000), false));
    begin();
    draw_on_change(EVENTS, 10, 2);
    assert_non_null(end_with(waiting(CONDITION, 9000), false));
}

static void a_rhythm_is_said_and_gives_the_usual(void **state)
{
    (void)state;
    begin();
    for (int i = 0; i < 120; i++) {
        double ms = i == 60 ? 100 : 2 * VSYNC_MS - 1;
        FRAMES(1, ms, {{.stage_ms[STAGE_PRESENT] = 28}}, .passes = {{"world", 3}});
        FRAMES(1, 1);
    }
    expect(1, 1, 0, BOUND_PACED);
    assert_near(profile.hitches.all.items[0].usual_ms, 2 * VSYNC_MS - 1);
    assert_says(profile.verdicts.run.evidence, "at 60.0 fps");
    assert_says(profile.verdicts.run.evidence, "1 of 32.3 ms, then 1 of 1.0 ms, as when 30.0");

    begin();
    for (int i = 0; i < 50; i++) {
        FRAMES(4, VSYNC_MS, {{.stage_ms[STAGE_PRESENT] = 12}}, .passes = {{"world", 3}});
        FRAMES(1, 2 * VSYNC_MS, {{.stage_ms[STAGE_PRESENT] = 28}}, .passes = {{"world", 3}});
    }
    expect(1, 0, 0, BOUND_PACED);
    assert_int_equal(profile.verdicts.run.rhythm.period, 5);
    assert_says(profile.verdicts.run.evidence, "50 fps are shown at 60 Hz");
}

static void the_usual_leaves_out_hitches_start_up_and_pauses(void **state)
{
    (void)state;
    begin();
    work(20, 100, 7);
    for (int i = 0; i < 10; i++)
        FRAMES(1, 10 + i, {{.draws = 100}});
    for (int i = 0; i < 10; i++)
        FRAMES(1, 10 + i, {{.draws = 100}});
    work(6, 45, 500);
    wait_in(SLEEP, 2000);
    for (int i = 0; i < 20; i++)
        FRAMES(1, 10 + i % 10, {{.draws = 100}});

    /* Around frame 43 are 15 to 19 and 10 to 19, and then 10 to 19 and 10 to 14. */
    scene_load((struct profile_options){.to_ns = UINT64_MAX, .has_frame = true, .frame = 43});
    assert_int_equal(profile.hitches.all.count, 6);
    ARRAY_FOR_EACH (hitch, &profile.hitches.all)
        assert_near(hitch->usual_ms, 15);
    assert_near(profile.hitches.chosen->usual.draws, 100);

    scene_load((struct profile_options){.to_ns = UINT64_MAX, .has_frame = true, .frame = 21});
    assert_near(profile.hitches.chosen->usual_ms, 14);
}

/* Each frame has 200 draws, and frame 31 has 9 more. One thread records up to two frames ahead. */
static void record_ahead(enum api api, bool has_work_records)
{
    static const uint64_t recorded[] = {0, 399, 201};
    scene_finish(NULL);
    BEGIN(.threads = {"submit", "record"}, .api = api);
    for (uint64_t i = 0; i <= 60; i++) {
        uint64_t draws = recorded[i % 3] + (i == 31 ? 9 : 0);
        if (has_work_records)
            synthetic_record(&capture, RECORD_FRAME_WORK, frame_work_record_code,
                             &(struct frame_work_record){i == 31 ? 900 : 200});
        FRAMES(1, i == 31 ? 200 : 20,
               {{.blocked_ms = 19}, {.draws = draws, .upload_bytes = draws * 10000}});
    }
    scene_load(WHOLE_CAPTURE);
}

static void work_belongs_to_the_frame_that_shows_it(void **state)
{
    (void)state;
    record_ahead(API_VULKAN, true);
    assert_says(profile.hitches.all.items[0].evidence, "900 draws (usually 200)");
    assert_false(profile.outline.frames.items[31].work_is_estimated);

    record_ahead(API_VULKAN, false);
    for (size_t i = 1; i <= 60; i++) {
        const struct outline_frame *frame = &profile.outline.frames.items[i];
        assert_int_equal(frame->draws, i == 31 ? 209 : 200);
        assert_int_equal(frame->upload_bytes, frame->draws * 10000);
        assert_true(frame->work_is_estimated);
    }
    assert_int_equal(profile.hitches.all.items[0].cause, CAUSE_APP);
    assert_null(strstr(profile.hitches.all.items[0].evidence, "draws"));

    record_ahead(API_GL, false);
    assert_int_equal(profile.outline.frames.items[32].draws, 201);
}

static void the_kinds_are_the_same_if_the_capture_is_followed(void **state)
{
    (void)state;
    static struct profile followed;
    profile_init(&followed, &WHOLE_CAPTURE);
    begin();
    uint64_t seed = 4;
    for (int i = 0; i < 150; i++) {
        uint64_t choice = i < 20 ? 0 : unit_random(&seed) % 8;
        if (choice == 0)
            work(1, 120, 100);
        else if (choice == 1)
            wait_in(EVENTS, 100 + (double)(unit_random(&seed) % 1500));
        else
            play(unit_random(&seed) % 40);
        synthetic_feed(&capture, &followed);
    }
    scene_load(WHOLE_CAPTURE);
    assert_true(profile.outline.startup_frames > 20 && profile.outline.pauses.count > 3);
    for (size_t i = 0; i < profile.outline.frames.count; i++)
        assert_int_equal(followed.outline.frames.items[i].kind,
                         profile.outline.frames.items[i].kind);
    profile_finish(&followed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_loading_screen_of_any_length_is_start_up),
        SCENE_TEST(so_is_an_irregular_one),
        SCENE_TEST(and_one_after_a_splash),
        SCENE_TEST(an_early_hitch_is_not),
        SCENE_TEST(nor_is_a_program_that_is_slow),
        SCENE_TEST(the_advice_is_not_about_loading),
        SCENE_TEST(idle_threads_and_a_hidden_window_are_pauses),
        SCENE_TEST(a_thread_that_always_reads_does_not_end_a_pause),
        SCENE_TEST(a_short_sleep_a_hold_up_and_work_are_hitches),
        SCENE_TEST(a_program_that_draws_on_change_is_idle),
        SCENE_TEST(without_samples_that_is_in_doubt),
        SCENE_TEST(so_is_one_that_polls_behind_a_blinking_cursor),
        SCENE_TEST(its_work_can_still_be_a_hitch),
        SCENE_TEST(a_slow_limiter_and_repeated_freezes_are_not_idle),
        SCENE_TEST(the_gaps_of_a_games_menu_are_pauses),
        SCENE_TEST(a_freeze_at_the_end_has_the_stack_that_is_stuck),
        SCENE_TEST(it_may_be_that_of_a_thread_without_calls),
        SCENE_TEST(a_busy_thread_without_samples_is_named),
        SCENE_TEST(without_samples_a_freeze_has_its_stage),
        SCENE_TEST(teardown_a_slow_frame_and_idleness_are_no_freeze),
        SCENE_TEST(a_rhythm_is_said_and_gives_the_usual),
        SCENE_TEST(the_usual_leaves_out_hitches_start_up_and_pauses),
        SCENE_TEST(work_belongs_to_the_frame_that_shows_it),
        SCENE_TEST(the_kinds_are_the_same_if_the_capture_is_followed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
