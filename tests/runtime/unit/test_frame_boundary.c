#include "common/util/macros.h"
#include "runtime/recorder/frame_boundary.h"
#include "tests/support/unit.h"

/* A window that presents every `period` ms in [from, until), except in [freeze, thaw). */
struct window {
    uint32_t width, height, draws, period;
    uint32_t from, until;
    uint32_t freeze, thaw;
    uint32_t thread; /* 0: one of its own */
    uint32_t upload_bytes;
    bool closes;
    uint32_t presents, frames; /* the outcome */
};

struct outcome {
    uint64_t frames, longest_ms, surfaces;
};

#define GAME .width = 640, .height = 480, .draws = 100, .period = 20
#define TOOLBAR .width = 200, .height = 40, .draws = 3, .period = 7
#define PLAY(windows) play(windows, COUNT_OF(windows))

static struct outcome play(struct window *windows, uint32_t count)
{
    struct frame_boundary boundary = {0};
    uint64_t longest_ms = 0, last_ms = 0;
    for (uint32_t ms = 0; ms < 30000; ms++) {
        for (uint32_t i = 0; i < count; i++) {
            struct window *window = &windows[i];
            if (window->closes && ms == window->until)
                frame_boundary_close(&boundary, i + 1, ms * NS_PER_MS);
            if (ms < window->from || ms >= window->until || (ms - window->from) % window->period ||
                (ms >= window->freeze && ms < window->thaw))
                continue;
            window->presents++;
            frame_boundary_add_work(&boundary, i + 1, window->draws, window->upload_bytes);
            struct surface_present present = {i + 1, window->width, window->height};
            if (!frame_boundary_present(&boundary, &present, 1,
                                        window->thread ? window->thread : 100 + i, ms * NS_PER_MS))
                continue;
            window->frames++;
            longest_ms = MAX(longest_ms, boundary.frames > 1 ? ms - last_ms : 0);
            last_ms = ms;
        }
    }
    return (struct outcome){boundary.frames, longest_ms, boundary.last_id};
}

static void a_lesser_window_does_not_fill_a_freeze(void **state)
{
    (void)state;
    const struct window lesser[] = {
        {TOOLBAR},         {640, 480, 5, 7}, /* as large, with little work */
        {64, 64, 100, 7},                    /* as much work, but small */
        {64, 64, 500, 7},                    /* more work, but far smaller */
        {1280, 720, 2, 7},                   /* larger, but with far less work */
    };
    for (size_t i = 0; i < COUNT_OF(lesser); i++) {
        struct window windows[] = {{GAME, .until = 9000, .freeze = 1001, .thaw = 7000}, lesser[i]};
        windows[1].from = 1;
        windows[1].until = 12000;
        assert_int_equal(PLAY(windows).longest_ms, 6000);
        assert_int_equal(windows[0].frames, windows[0].presents);
        assert_int_equal(windows[1].frames, 0);
    }
}

static void the_game_takes_over_from_a_window_that_began_before_it(void **state)
{
    (void)state;
    struct window windows[] = {{TOOLBAR, .until = 3000},
                               {GAME, .from = 500, .until = 3000, .freeze = 1001, .thaw = 1300}};
    assert_int_equal(PLAY(windows).longest_ms, 300);
    assert_int_equal(windows[1].frames, windows[1].presents);
    /* Until the game's second present, it might have been a dialog. */
    assert_in_range(windows[0].frames, 72, 75);
}

static void an_uploaded_picture_is_work(void **state)
{
    (void)state;
    struct window windows[] = {
        {640, 480, 1, 20, .until = 3000, .upload_bytes = 640 * 480 * 4},
        {400, 300, 30, 7, .from = 1, .until = 3000},
    };
    assert_int_equal(PLAY(windows).frames, 150);
    assert_int_equal(windows[0].frames, 150);
}

static void a_large_window_that_seldom_paints_is_not_the_game(void **state)
{
    (void)state;
    struct window windows[] = {{GAME, .until = 9000},
                               {1280, 960, 100, 1000, .from = 1005, .until = 9000}};
    assert_int_equal(PLAY(windows).longest_ms, 20);
    assert_int_equal(windows[0].frames, 450);
    assert_int_equal(windows[1].frames, 0);
}

static void a_dialog_that_opens_in_a_freeze_does_not_end_it(void **state)
{
    (void)state;
    struct window windows[] = {{GAME, .until = 6000, .freeze = 1001, .thaw = 4000},
                               {TOOLBAR, .from = 1200, .until = 4000}};
    assert_int_equal(PLAY(windows).longest_ms, 3000);
    assert_int_equal(windows[1].frames, 0);
}

static void a_window_that_is_made_again_carries_on(void **state)
{
    (void)state;
    for (int variant = 0; variant < 4; variant++) {
        bool closes = variant & 1, smaller = variant & 2;
        struct window windows[] = {
            {GAME, .until = 990, .thread = 1, .closes = closes},
            {smaller ? 160 : 640, 480, 100, 20, .from = 1000, .until = 2000, .thread = 1},
            {TOOLBAR, .from = 1, .until = 2000},
        };
        struct outcome outcome = PLAY(windows);
        assert_int_equal(outcome.frames, 100);
        assert_int_equal(outcome.longest_ms, 20);
        assert_int_equal(outcome.surfaces, closes && !smaller ? 2 : 3);
    }
}

static void a_second_window_of_the_same_thread_adds_no_frame(void **state)
{
    (void)state;
    struct window windows[] = {{GAME, .until = 2000, .thread = 1},
                               {64, 64, 1, 20, .from = 1019, .until = 2000, .thread = 1}};
    assert_int_equal(PLAY(windows).frames, 100);
    assert_int_equal(windows[1].frames, 1);
}

static void a_lesser_window_takes_over_from_one_that_was_left(void **state)
{
    (void)state;
    struct window closed[] = {{GAME, .until = 1000, .closes = true},
                              {64, 64, 1, 10, .from = 10, .until = 20000}};
    assert_int_equal(PLAY(closed).longest_ms, 20 + 1000);
    struct window hidden[] = {{GAME, .until = 1000}, {64, 64, 1, 10, .from = 10, .until = 20000}};
    assert_int_equal(PLAY(hidden).longest_ms, 10000);
    struct window splash[] = {{GAME, .until = 1}, {64, 64, 1, 10, .from = 100, .until = 1100}};
    assert_int_equal(PLAY(splash).frames, 100);
}

/* A capital presents that surface, and a small letter closes it. All are alike. */
static uint64_t frames_of(const char *script)
{
    struct frame_boundary boundary = {0};
    for (uint64_t now_ns = NS_PER_MS; *script; script++, now_ns += NS_PER_MS) {
        struct surface_present present = {(uint64_t)(*script & ~0x20)};
        if (*script & 0x20)
            frame_boundary_close(&boundary, present.surface, now_ns);
        else
            frame_boundary_present(&boundary, &present, 1, 1, now_ns);
    }
    return boundary.frames;
}

static void among_equals_frames_follow_the_window_that_presents_most(void **state)
{
    (void)state;
    assert_int_equal(frames_of("AAAA"), 4);
    assert_int_equal(frames_of("ABABABAB"), 4);
    assert_int_equal(frames_of("AABAABAA"), 6);
    assert_int_equal(frames_of("BAABAABAA"), 6);
    assert_int_equal(frames_of("ABCABCABC"), 3);
    assert_int_equal(frames_of("AAaBB"), 4);
    assert_int_equal(frames_of("ABABBBB"), 5);
}

static void one_present_of_two_windows_is_one_frame(void **state)
{
    (void)state;
    struct frame_boundary boundary = {0};
    for (uint64_t i = 1; i <= 3; i++)
        assert_true(
            frame_boundary_present(&boundary, (struct surface_present[]){{1}, {2}}, 2, 1, i));
    assert_int_equal(boundary.frames, 3);
}

static void passing_windows_do_not_push_the_game_out_of_the_table(void **state)
{
    (void)state;
    struct window windows[3 * FRAME_BOUNDARY_SURFACES] = {
        {GAME, .until = 3000, .freeze = 1001, .thaw = 2000}};
    for (uint32_t i = 1; i < COUNT_OF(windows); i++)
        windows[i] = (struct window){TOOLBAR, .from = 1000 + 10 * i, .until = 1010 + 10 * i};
    assert_int_equal(PLAY(windows).longest_ms, 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lesser_window_does_not_fill_a_freeze),
        cmocka_unit_test(the_game_takes_over_from_a_window_that_began_before_it),
        cmocka_unit_test(an_uploaded_picture_is_work),
        cmocka_unit_test(a_large_window_that_seldom_paints_is_not_the_game),
        cmocka_unit_test(a_dialog_that_opens_in_a_freeze_does_not_end_it),
        cmocka_unit_test(a_window_that_is_made_again_carries_on),
        cmocka_unit_test(a_second_window_of_the_same_thread_adds_no_frame),
        cmocka_unit_test(a_lesser_window_takes_over_from_one_that_was_left),
        cmocka_unit_test(among_equals_frames_follow_the_window_that_presents_most),
        cmocka_unit_test(one_present_of_two_windows_is_one_frame),
        cmocka_unit_test(passing_windows_do_not_push_the_game_out_of_the_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
