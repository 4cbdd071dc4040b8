#include "common/capture/hitch_rule.h"
#include "tests/support/unit.h"

#define STALL_NS (50 * NS_PER_MS)
#define REFRESH_MS (1000.0 / 60)

enum {
    FRAMES = 600
};

static uint64_t frames_ns[FRAMES];

static void set(size_t index, double ms)
{
    frames_ns[index] = (uint64_t)(ms * NS_PER_MS);
}

/* The last frame of each period is the long one. All have up to 0.4 ms of jitter. */
static void repeat(size_t first, size_t end, size_t period, double long_ms, double short_ms)
{
    uint64_t seed = 1;
    for (size_t i = first; i < end; i++)
        set(i, (i % period == period - 1 ? long_ms : short_ms) +
                   (double)(unit_random(&seed) % 400) / 1000);
}

/* Each picture is shown at the first refresh after it is ready. */
static void show_on_60_hz(double fps, unsigned jitter_us)
{
    uint64_t seed = 2, shown = 0;
    for (size_t i = 0; i < FRAMES; i++) {
        double ready_ms =
            (double)(i + 1) * 1000 / fps + (double)(unit_random(&seed) % jitter_us) / 1000 - 0.5;
        uint64_t refresh = (uint64_t)(ready_ms / REFRESH_MS) + 1;
        set(i, (double)(refresh - shown) * REFRESH_MS + (double)(i % 3) / 100);
        shown = refresh;
    }
}

static size_t count_hitches(void)
{
    size_t count = 0;
    for (size_t i = 0; i < FRAMES; i++)
        count += hitch_rule_is_hitch(frames_ns, FRAMES, i, STALL_NS);
    return count;
}

static void repeated_and_generated_pictures_are_a_rhythm(void **state)
{
    (void)state;
    for (size_t period = 2; period <= 4; period++) {
        for (int long_ms = 30; long_ms < 300; long_ms *= 2) {
            repeat(0, FRAMES, period, long_ms, 1);
            assert_int_equal(count_hitches(), 0);
            struct rhythm rhythm = hitch_rule_rhythm(frames_ns, FRAMES, 299, STALL_NS);
            assert_int_equal(rhythm.period, period);
            assert_int_equal(rhythm.long_ns / NS_PER_MS, long_ms);
            assert_int_equal(rhythm.short_ns / NS_PER_MS, 1);
            assert_true(rhythm.is_long_frame);
        }
    }
}

static void so_is_a_rate_that_does_not_divide_the_displays(void **state)
{
    (void)state;
    const double rates[] = {24, 25, 40, 43, 45, 48, 50, 50.07};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        show_on_60_hz(rates[i], 1);
        assert_int_equal(count_hitches(), 0);
    }
    show_on_60_hz(50, 1000);
    assert_in_range(count_hitches(), 0, 1);
    show_on_60_hz(50, 1);
    assert_in_range(hitch_rule_rhythm(frames_ns, FRAMES, 300, STALL_NS).mean_ns / NS_PER_US, 19950,
                    20050);
}

static void a_rhythm_may_begin_and_end(void **state)
{
    (void)state;
    repeat(0, FRAMES, 1, REFRESH_MS, 0);
    repeat(200, 400, 5, 2 * REFRESH_MS, REFRESH_MS);
    assert_int_equal(count_hitches(), 0);
    assert_int_equal(hitch_rule_rhythm(frames_ns, FRAMES, 100, STALL_NS).period, 0);
}

static void a_hitch_within_a_rhythm_is_found_alone(void **state)
{
    (void)state;
    for (size_t at = 300; at < 305; at++) {
        repeat(0, FRAMES, 2, 32, 1);
        set(at, 100);
        assert_int_equal(count_hitches(), 1);
        assert_true(hitch_rule_is_hitch(frames_ns, FRAMES, at, STALL_NS));

        repeat(0, FRAMES, 5, 2 * REFRESH_MS, REFRESH_MS);
        set(at, at == 304 ? 4 * REFRESH_MS : 2 * REFRESH_MS);
        assert_int_equal(count_hitches(), 1);
        assert_true(hitch_rule_is_hitch(frames_ns, FRAMES, at, STALL_NS));
    }
}

static void a_stutter_stays_one_however_regular(void **state)
{
    (void)state;
    repeat(0, FRAMES, 60, 100, REFRESH_MS);
    assert_int_equal(count_hitches(), 10);
    repeat(0, FRAMES, 10, 2 * REFRESH_MS, REFRESH_MS);
    assert_int_equal(count_hitches(), 60);
    repeat(0, FRAMES, 5, 100, REFRESH_MS);
    assert_int_equal(count_hitches(), 120);
}

static void refreshes_that_are_missed_at_random_are_hitches(void **state)
{
    (void)state;
    uint64_t seed = 3;
    size_t missed = 0;
    for (size_t i = 0; i < FRAMES; i++) {
        bool misses = unit_random(&seed) % 5 == 0;
        set(i, (1 + misses) * REFRESH_MS);
        missed += misses;
    }
    assert_in_range(count_hitches(), missed * 9 / 10, missed);
}

static void earlier_frames_are_enough(void **state)
{
    (void)state;
    for (size_t period = 2; period <= 6; period++) {
        repeat(0, FRAMES, period, 2 * REFRESH_MS, period < 4 ? 1 : REFRESH_MS);
        set(300, 120);
        for (size_t i = HITCH_REACH; i < FRAMES; i++)
            assert_int_equal(hitch_rule_is_hitch(frames_ns, i + 1, i, STALL_NS), i == 300);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeated_and_generated_pictures_are_a_rhythm),
        cmocka_unit_test(so_is_a_rate_that_does_not_divide_the_displays),
        cmocka_unit_test(a_rhythm_may_begin_and_end),
        cmocka_unit_test(a_hitch_within_a_rhythm_is_found_alone),
        cmocka_unit_test(a_stutter_stays_one_however_regular),
        cmocka_unit_test(refreshes_that_are_missed_at_random_are_hitches),
        cmocka_unit_test(earlier_frames_are_enough),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
