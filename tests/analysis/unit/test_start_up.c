/* Which frames at the beginning are start-up. */
#include "tests/analysis/unit/outline_scene.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_loading_screen_of_any_length_is_start_up),
        SCENE_TEST(so_is_an_irregular_one),
        SCENE_TEST(and_one_after_a_splash),
        SCENE_TEST(an_early_hitch_is_not),
        SCENE_TEST(nor_is_a_program_that_is_slow),
        SCENE_TEST(the_advice_is_not_about_loading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
