#include <math.h>

#include "common/util/macros.h"
#include "runtime/gpu/gpu_clock.h"
#include "tests/support/unit.h"

/* A 36-bit counter that wraps half a second into the run. */
#define PERIOD_NS 52.0833
#define MASK ((UINT64_C(1) << 36) - 1)

static uint64_t ticks_at(uint64_t ns, double drift)
{
    return (MASK - 10000000 + (uint64_t)((double)ns * drift / PERIOD_NS)) & MASK;
}

static double error_ns(struct gpu_clock *clock, uint64_t start_ns, double drift)
{
    uint64_t first = ticks_at(start_ns, drift), last = ticks_at(start_ns + NS_PER_MS, drift);
    gpu_clock_bound(clock, first, last, start_ns - 3 * NS_PER_MS, start_ns + 9 * NS_PER_MS);
    return fabs((double)gpu_clock_time_ns(clock, first) - (double)start_ns);
}

static void a_length_is_right_across_a_wrap(void **state)
{
    (void)state;
    struct gpu_clock clock;
    gpu_clock_init(&clock, PERIOD_NS, 36);
    assert_int_equal(gpu_clock_elapsed_ns(&clock, MASK - 4999, 5000), 520833);
    assert_int_equal(gpu_clock_elapsed_ns(&clock, 5000, MASK - 4999), 0);
}

static void calibration_follows_drift_and_rejects_noise(void **state)
{
    (void)state;
    const double drift = 1.0005;
    struct gpu_clock clock;
    gpu_clock_init(&clock, PERIOD_NS, 36);
    for (uint64_t now = 10 * NS_PER_MS, readings = 0; now < 100 * NS_PER_S; now += 10 * NS_PER_MS) {
        if (gpu_clock_wants_calibration(&clock, now)) {
            uint64_t delay = ++readings % 3 ? NS_PER_US : 4 * NS_PER_MS;
            gpu_clock_calibrate(&clock, ticks_at(now, drift), now - NS_PER_US, now + delay);
        }
        double error = error_ns(&clock, now + 5 * NS_PER_MS, drift);
        assert_true(error < (now < NS_PER_S ? 200 : 2) * NS_PER_US);
    }
}

static void a_pause_of_several_wraps_does_not_lose_the_place(void **state)
{
    (void)state;
    struct gpu_clock clock;
    gpu_clock_init(&clock, PERIOD_NS, 36);
    gpu_clock_calibrate(&clock, ticks_at(NS_PER_S, 1), NS_PER_S, NS_PER_S);
    assert_true(error_ns(&clock, 10000 * NS_PER_S, 1) < NS_PER_US);
}

static void without_calibration_work_lies_between_submit_and_finish(void **state)
{
    (void)state;
    struct gpu_clock clock;
    gpu_clock_init(&clock, PERIOD_NS, 36);
    uint64_t seed = 4;
    for (uint64_t submit = NS_PER_MS; submit < 60 * NS_PER_S; submit += 16 * NS_PER_MS) {
        uint64_t start = submit + unit_random(&seed) % NS_PER_MS, finish = submit + 5 * NS_PER_MS;
        uint64_t first = ticks_at(start, 1.001), last = ticks_at(start + NS_PER_MS, 1.001);
        gpu_clock_bound(&clock, first, last, submit, finish);
        assert_in_range(gpu_clock_time_ns(&clock, first), submit, finish);
        assert_in_range(gpu_clock_time_ns(&clock, last), submit, finish + 1);
    }
}

static void a_calibration_from_another_epoch_is_given_up(void **state)
{
    (void)state;
    struct gpu_clock clock;
    gpu_clock_init(&clock, PERIOD_NS, 36);
    gpu_clock_calibrate(&clock, ticks_at(12 * NS_PER_S, 1), NS_PER_S, NS_PER_S);
    assert_true(error_ns(&clock, 2 * NS_PER_S, 1) <= 3 * NS_PER_MS);
    assert_false(gpu_clock_wants_calibration(&clock, 100 * NS_PER_S));
}

static void calibration_recovers_each_time_the_counter_jumps(void **state)
{
    (void)state;
    struct gpu_clock clock;
    gpu_clock_init(&clock, PERIOD_NS, 36);
    for (uint64_t now = 1400 * NS_PER_MS; now < 10 * NS_PER_S; now += 10 * NS_PER_MS) {
        /* Each second the counter jumps, by turns 50 s ahead and back. */
        uint64_t counter_ns = now + now / NS_PER_S % 2 * 50 * NS_PER_S;
        if (gpu_clock_wants_calibration(&clock, now))
            gpu_clock_calibrate(&clock, ticks_at(counter_ns, 1), now, now);
        uint64_t first = ticks_at(counter_ns + 3 * NS_PER_MS, 1);
        gpu_clock_bound(&clock, first, first, now, now + 9 * NS_PER_MS);
        double error =
            fabs((double)gpu_clock_time_ns(&clock, first) - (double)(now + 3 * NS_PER_MS));
        assert_true(error <= (now % NS_PER_S < 300 * NS_PER_MS ? 4 * NS_PER_MS : NS_PER_US));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_length_is_right_across_a_wrap),
        cmocka_unit_test(calibration_follows_drift_and_rejects_noise),
        cmocka_unit_test(a_pause_of_several_wraps_does_not_lose_the_place),
        cmocka_unit_test(without_calibration_work_lies_between_submit_and_finish),
        cmocka_unit_test(a_calibration_from_another_epoch_is_given_up),
        cmocka_unit_test(calibration_recovers_each_time_the_counter_jumps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
