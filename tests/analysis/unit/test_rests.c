/* Pauses, and programs that draw only on change, against frames that are late. */
#include "tests/analysis/unit/outline_scene.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(idle_threads_and_a_hidden_window_are_pauses),
        SCENE_TEST(a_thread_that_always_reads_does_not_end_a_pause),
        SCENE_TEST(a_short_sleep_a_hold_up_and_work_are_hitches),
        SCENE_TEST(a_program_that_draws_on_change_is_idle),
        SCENE_TEST(without_samples_that_is_in_doubt),
        SCENE_TEST(so_is_one_that_polls_behind_a_blinking_cursor),
        SCENE_TEST(its_work_can_still_be_a_hitch),
        SCENE_TEST(a_slow_limiter_and_repeated_freezes_are_not_idle),
        SCENE_TEST(the_gaps_of_a_games_menu_are_pauses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
