/* What holds for any range of any capture. */
#include "tests/cli/unit/figures.h"

enum {
    CAPTURES = 25,
    RANGES = 4
};

static uint64_t seed = 15;

static double up_to(double most)
{
    return most * (double)(unit_random(&seed) % 1000) / 1000;
}

static void add_frames(size_t count, double ms, bool is_asleep)
{
    struct synthetic_frame frame = {ms};
    for (int i = 0; i < 2; i++) {
        struct synthetic_thread *thread = &frame.threads[i];
        double scale = is_asleep ? 1 : ms;
        thread->stage_ms[STAGE_DRAW] = 0.01 + up_to(0.2 * scale);
        thread->stage_ms[STAGE_PRESENT] = up_to(0.3 * scale);
        thread->spinning_ms = up_to(thread->stage_ms[STAGE_PRESENT]);
        thread->blocked_ms = is_asleep ? ms - 2 : up_to(0.3 * ms);
        thread->runnable_ms = up_to(0.1 * scale);
        thread->draws = 1 + unit_random(&seed) % 500;
        thread->lead_in_ms[STAGE_DRAW] = up_to(0.5 * ms);
        thread->activities[0] =
            (struct synthetic_activity){STACK("main;poll@libc.so.6"), thread->blocked_ms, true};
    }
    /* The GPU may fall behind, by more than a slice and beyond the end of the capture. */
    frame.passes[0] = (struct synthetic_pass){"world", is_asleep ? 1 : up_to(1.3 * ms), up_to(5)};
    frame.passes[1] = (struct synthetic_pass){"smoke", is_asleep ? 1 : up_to(ms), .queue = 1};
    synthetic_frames(&capture, count, &frame);
}

static void write_capture(void)
{
    BEGIN(.threads = {"video", "submit"}, .sampled = unit_random(&seed) % 2,
          .light = unit_random(&seed) % 4 == 0);
    add_frames(1 + unit_random(&seed) % 3, 100 + up_to(900), false);
    for (int part = 0; part < 4; part++) {
        add_frames(20 + unit_random(&seed) % 50, 10 + up_to(20), false);
        if (unit_random(&seed) % 2)
            add_frames(1, 50 + up_to(2500), unit_random(&seed) % 2);
    }
}

/* Figures are rounded to a nanosecond, and samples to a microsecond. */
#define assert_same(a, b) assert_true(fabs((a) - (b)) < 0.005)
#define assert_within(part, whole) \
    assert_true(isnan(part) || ((part) >= 0 && (part) < (whole) + 0.005))

static double total(json_t *report, const char *path)
{
    double value = figure(report, path);
    return isnan(value) ? 0 : value;
}

static double sum_over(json_t *report, const char *list_path, const char *path)
{
    json_t *list = member(report, list_path), *item;
    const char *key;
    size_t index;
    double sum = 0;
    json_array_foreach(list, index, item) sum += total(item, path);
    json_object_foreach(list, key, item) sum += total(item, path);
    return sum;
}

static void check_threads(json_t *part, double ms)
{
    json_t *thread;
    size_t index;
    json_array_foreach(member(part, "threads"), index, thread)
    {
        assert_within(figure(thread, "ms"), ms);
        assert_same(sum_over(thread, "stages", "ms"), figure(thread, "ms"));
        double running_ms = figure(thread, "stages.app.running_ms");
        assert_same(running_ms + figure(thread, "stages.app.blocked_ms"),
                    figure(thread, "stages.app.ms"));
        assert_within(running_ms, figure(thread, "running_ms"));
    }
}

static void check_shares_and_parts(json_t *report)
{
    double ms = 1000 * figure(report, "recorded_s");
    assert_within(figure(report, "gpu.busy_share"), 1 - 0.0049);
    assert_within(figure(report, "gpu.busy_ms"), ms);
    assert_within(figure(report, "gpu.queues.0.busy_ms"), total(report, "gpu.busy_ms"));
    assert_within(figure(report, "gpu.passes.0.ms"), ms);
    assert_same(sum_over(report, "gpu.passes", "ms"), sum_over(report, "gpu.queues", "busy_ms"));
    assert_same(sum_over(report, "windows", "gpu_busy_ms"), total(report, "gpu.busy_ms"));
    assert_same(1000 * sum_over(report, "windows", "seconds"), ms);
    assert_same(sum_over(report, "windows", "frames"), figure(report, "frames.count"));
    assert_same(sum_over(report, "stages", "ms"), sum_over(report, "threads", "ms"));
    assert_same(sum_over(report, "calls", "ms") + total(report, "stages.app.ms"),
                sum_over(report, "stages", "ms"));
    assert_same(sum_over(report, "stages", "per_draw.us") -
                    total(report, "stages.present.per_draw.us"),
                total(report, "per_draw.us"));
    check_threads(report, ms);

    json_t *window;
    size_t index;
    json_array_foreach(member(report, "windows"), index, window)
    {
        assert_within(figure(window, "gpu_busy_ms"), 1000 * figure(window, "seconds"));
        check_threads(window, 1000 * figure(window, "seconds"));
    }
}

static void check_halves(json_t *whole, json_t *first, json_t *second)
{
    static const char *const totals[] = {
        "recorded_s",        "steady_s",           "stages.draw.lead_in_ms",
        "frames.count",      "gpu.busy_ms",        "stages.app.ms",
        "stages.draw.count", "calls.vkCmdDraw.ms", "gpu.queues.1.busy_ms"};
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        assert_same(total(first, totals[i]) + total(second, totals[i]), total(whole, totals[i]));

    static const char *const lists[][2] = {
        {"gpu.passes", "ms"},      {"gpu.passes", "count"},           {"threads", "running_ms"},
        {"hitch_causes", "count"}, {"samples.threads", "blocked_ms"},
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        assert_same(sum_over(first, lists[i][0], lists[i][1]) +
                        sum_over(second, lists[i][0], lists[i][1]),
                    sum_over(whole, lists[i][0], lists[i][1]));
}

static void shares_parts_and_halves_agree_in_any_range(void **state)
{
    for (int round = 0; round < CAPTURES; round++) {
        write_capture();
        for (int i = 0; i < RANGES; i++) {
            uint64_t from_ns = i % 2 ? unit_random(&seed) % capture.now_ns : 0;
            uint64_t middle_ns = from_ns + unit_random(&seed) % (capture.now_ns - from_ns);
            uint64_t to_ns = i / 2 ? middle_ns + unit_random(&seed) % capture.now_ns : UINT64_MAX;
            json_t *reports[] = {report_between(from_ns, to_ns), report_between(from_ns, middle_ns),
                                 report_between(middle_ns, to_ns)};
            check_halves(reports[0], reports[1], reports[2]);
            for (size_t k = 0; k < COUNT_OF(reports); k++) {
                check_shares_and_parts(reports[k]);
                json_decref(reports[k]);
            }
        }
        scene_finish(state);
    }
}

static void a_range_has_the_overlaps_that_counting_gives(void **state)
{
    (void)state;
    bool has[200] = {0};
    struct time_range range = {0};
    for (uint64_t start = 0; start < 190; start += unit_random(&seed) % 12) {
        uint64_t length = unit_random(&seed) % 8;
        memset(has + start, true, length);
        time_range_add(&range, start, start + length);
    }
    for (uint64_t start = 0; start < COUNT_OF(has); start++) {
        assert_int_equal(time_range_has(&range, start), has[start]);
        for (uint64_t end = start, count = 0; end < COUNT_OF(has); count += has[end++])
            assert_int_equal(time_range_overlap_ns(&range, start, end), count);
    }
    time_range_finish(&range);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(shares_parts_and_halves_agree_in_any_range),
        cmocka_unit_test(a_range_has_the_overlaps_that_counting_gives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
