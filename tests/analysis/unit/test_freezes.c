/* A frame that has not ended when the capture does. */
#include "tests/analysis/unit/outline_scene.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_freeze_at_the_end_has_the_stack_that_is_stuck),
        SCENE_TEST(it_may_be_that_of_a_thread_without_calls),
        SCENE_TEST(a_busy_thread_without_samples_is_named),
        SCENE_TEST(without_samples_a_freeze_has_its_stage),
        SCENE_TEST(teardown_a_slow_frame_and_idleness_are_no_freeze),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
