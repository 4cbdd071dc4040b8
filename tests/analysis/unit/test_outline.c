/* The outline's usual frame, its rhythm and each frame's work and kind. */
#include "tests/analysis/unit/outline_scene.h"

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
        SCENE_TEST(a_rhythm_is_said_and_gives_the_usual),
        SCENE_TEST(the_usual_leaves_out_hitches_start_up_and_pauses),
        SCENE_TEST(work_belongs_to_the_frame_that_shows_it),
        SCENE_TEST(the_kinds_are_the_same_if_the_capture_is_followed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
