/* Slowdowns that sensors explain, and passes that counters explain. */
#include "tests/analysis/unit/scene.h"

static void define(struct counter_record counter, uint32_t id)
{
    counter.id = id;
    synthetic_record(&capture, RECORD_COUNTER, counter_record_code, &counter);
}

static void begin_with_sensors(void)
{
    BEGIN();
    for (int sensor = 0; sensor < SENSOR_COUNT; sensor++)
        define(sensor_describe(sensor), sensor);
}

struct phase {
    double ms; /* divides half a second */
    bool is_cpu_bound;
    double gpu_mhz, cpu_mhz, memory, heat;
};

static void add_seconds(int seconds, struct phase phase)
{
    struct synthetic_frame frame = {phase.ms,
                                    .passes = {{"world", phase.is_cpu_bound ? 2 : phase.ms}}};
    frame.threads[0].stage_ms[STAGE_WAIT] = phase.is_cpu_bound ? 0 : phase.ms - 2;
    struct sensors_record sensors = {7,
                                     {{SENSOR_GPU_CLOCK, phase.gpu_mhz},
                                      {SENSOR_CPU_CLOCK, phase.cpu_mhz},
                                      {SENSOR_MEMORY_USED, phase.memory},
                                      {SENSOR_MEMORY_BUDGET, 100},
                                      {SENSOR_POWER_THROTTLE, 100},
                                      {SENSOR_HEAT_THROTTLE, phase.heat},
                                      {SENSOR_GPU_TEMPERATURE, 94}}};
    for (int half = 0; half < 2 * seconds; half++) {
        if (half % 2)
            synthetic_record(&capture, RECORD_SENSORS, sensors_record_code, &sensors);
        synthetic_frames(&capture, (size_t)(500 / phase.ms), &frame);
    }
}

/* Returns a bit for each cause that is found. */
static unsigned causes_of(struct phase fast, struct phase slow)
{
    scene_finish(NULL);
    begin_with_sensors();
    add_seconds(4, fast);
    add_seconds(3, slow);
    scene_load(WHOLE_CAPTURE);
    unsigned causes = 0;
    for (int cause = 0; cause < SLOWDOWN_CAUSE_COUNT; cause++)
        causes |= (unsigned)(profile.verdicts.slowdowns[cause].seconds > 0) << cause;
    return causes;
}

static void a_falling_clock_is_named_with_the_reason_that_came_with_it(void **state)
{
    (void)state;
    assert_int_equal(causes_of((struct phase){10, false, 2400, 4000},
                               (struct phase){12.5, false, 1900, 4000, .heat = 100}),
                     1 << SLOWDOWN_GPU_CLOCK);
    assert_says(
        profile.verdicts.run.evidence,
        "For 3 s, first at 4 s, frames take 12.5 ms instead of 10.0 while the GPU's clock is down "
        "from 2400 to 1900 MHz, throttled by heat, at 94 C.");
}

static void a_clock_that_falls_because_frames_are_slow_is_not_blamed(void **state)
{
    (void)state;
    assert_int_equal(
        causes_of((struct phase){10, false, 2400, 4000}, (struct phase){20, true, 800, 4000}), 0);
    assert_int_equal(
        causes_of((struct phase){10, true, 800, 4000}, (struct phase){20, false, 2400, 1200}), 0);
    assert_int_equal(
        causes_of((struct phase){10, true, 800, 4000}, (struct phase){20, true, 400, 2000}),
        1 << SLOWDOWN_CPU_CLOCK);
}

static void memory_is_blamed_only_if_it_filled_up(void **state)
{
    (void)state;
    struct phase slow = {20, false, 2400, 4000, 99};
    assert_int_equal(causes_of((struct phase){10, false, 2400, 4000, 99}, slow), 0);
    assert_int_equal(causes_of((struct phase){10, false, 2400, 4000, 70}, slow),
                     1 << SLOWDOWN_MEMORY);
    assert_says(profile.verdicts.run.evidence, "memory is full: 99% instead of 70%");
}

static enum pass_bound bound_with(double vertices, double fragments)
{
    scene_finish(NULL);
    begin_with_sensors();
    define(statistic_describe(STATISTIC_VERTEX_INVOCATIONS), 0);
    define(statistic_describe(STATISTIC_FRAGMENT_INVOCATIONS), 1);
    add_seconds(1, (struct phase){10});
    struct counter_sums_record sums = {SOURCE_STATISTICS,
                                       synthetic_label(&capture, "world"),
                                       1,
                                       1000,
                                       2,
                                       {{0, 1, 1, vertices}, {1, 1, 1, fragments}}};
    synthetic_record(&capture, RECORD_COUNTER_SUMS, counter_sums_record_code, &sums);
    add_seconds(1, (struct phase){10});
    scene_load(WHOLE_CAPTURE);
    return profile.verdicts.pass_bound;
}

static void statistics_alone_show_overdraw(void **state)
{
    (void)state;
    assert_int_equal(bound_with(10, 2000), PASS_BOUND_UNCLEAR);
    assert_int_equal(bound_with(5000, 9000), PASS_BOUND_UNCLEAR);
    assert_int_equal(bound_with(10, 9000), PASS_BOUND_OVERDRAW);
    assert_says(profile.verdicts.advice, "9.0 fragments are shaded for each pixel");
}

/* Every tenth of 100 frames takes `long_ms` to be shown, plus up to `spread_ms`, and the others 10.
 */
static double missed_with(double long_ms, double spread_ms)
{
    scene_finish(NULL);
    BEGIN();
    for (int i = 0; i < 100; i++) {
        FRAMES(1, i % 10 == 5 ? long_ms + spread_ms * i / 100 : 10);
        synthetic_record(&capture, RECORD_FRAME_SHOWN, frame_shown_record_code,
                         &(struct frame_shown_record){capture.frame - 1, capture.now_ns,
                                                      capture.now_ns + NS_PER_MS});
    }
    scene_load(WHOLE_CAPTURE);
    return profile.display.missed_refreshes;
}

static void a_display_with_a_variable_rate_misses_no_refresh(void **state)
{
    (void)state;
    assert_near(missed_with(30, 0), 20);
    assert_true(isnan(missed_with(16, 10)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_falling_clock_is_named_with_the_reason_that_came_with_it),
        SCENE_TEST(a_clock_that_falls_because_frames_are_slow_is_not_blamed),
        SCENE_TEST(memory_is_blamed_only_if_it_filled_up),
        SCENE_TEST(statistics_alone_show_overdraw),
        SCENE_TEST(a_display_with_a_variable_rate_misses_no_refresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
