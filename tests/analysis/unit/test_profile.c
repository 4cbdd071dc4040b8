#include <stdlib.h>

#include "analysis/model/percentile.h"
#include "common/capture/records_counter.h"
#include "tests/analysis/unit/scene.h"

static void statistics_are_by_nearest_rank_and_leave_out_frame_0(void **state)
{
    (void)state;
    BEGIN();
    FRAMES(1, 900);
    for (int i = 0; i < 200; i++)
        FRAMES(1, 20 + 0.01 * (1 + i * 37 % 200));
    scene_load(WHOLE_CAPTURE);
    const struct frame_statistics *time = &profile.frames.time;
    assert_int_equal(profile.frames.count, 201);
    assert_int_equal(time->ms.count, 200);
    assert_float_equal(time->ms.min, 20.01, 1e-4);
    assert_float_equal(time->p50_ms, 21, 1e-4);
    assert_float_equal(time->p99_ms, 21.98, 1e-4);
    assert_float_equal(time->slowest_percent_ms, 21.995, 1e-4);
    assert_int_equal(profile.frames.gpu.ms.count, 0);
}

static void a_lone_frame_counts(void **state)
{
    (void)state;
    BEGIN();
    FRAMES(1, 30);
    scene_load(WHOLE_CAPTURE);
    assert_near(profile.frames.time.p99_ms, 30);
}

static int compare_floats(const void *a, const void *b)
{
    return COMPARE(*(const float *)a, *(const float *)b);
}

static void selection_agrees_with_sorting(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < 2000; round++) {
        float values[50], sorted[50];
        size_t count = 1 + unit_random(&seed) % COUNT_OF(values), rank = unit_random(&seed) % count;
        for (size_t i = 0; i < count; i++)
            values[i] = sorted[i] = (float)(unit_random(&seed) % (1 + round % 60));
        qsort(sorted, count, sizeof *sorted, compare_floats);
        assert_true(percentile_select(values, count, rank) == sorted[rank]);
        for (size_t i = rank; i < count; i++)
            assert_true(values[i] >= sorted[rank]);
    }
}

static void a_threads_stages_add_up_to_its_time(void **state)
{
    (void)state;
    BEGIN(.light = true);
    FRAMES(100, 20,
           {{.stage_ms = {[STAGE_DRAW] = 3, [STAGE_WAIT] = 5},
             .runnable_ms = 2,
             .draws = 40,
             .upload_bytes = 1000}});
    scene_load(WHOLE_CAPTURE);
    const struct cpu_thread *thread = &profile.cpu.threads.items[0];
    const struct call_sum *stages = thread->total.stages;
    assert_near(ms_of(stages[STAGE_APP].self_ns), 1200);
    assert_near(ms_of(stages[STAGE_DRAW].self_ns), 300);
    assert_near(ms_of(thread_time_blocked_ns(&thread->total.time)), 500);
    assert_int_equal(stages[STAGE_DRAW].count, 4000);
    assert_int_equal(stages[STAGE_UPLOAD].bytes, 100000);
    assert_true(stages[STAGE_DRAW].sampled && !stages[STAGE_WAIT].sampled);
    assert_true(call_sum_lead_in_ns(&stages[STAGE_DRAW]) == NOT_MEASURED);
    assert_near(spread_mean(&thread->frame_ms[STAGE_DRAW]), 3);
}

static void gpu_time_is_the_union_over_queues(void **state)
{
    (void)state;
    BEGIN();
    FRAMES(100, 20,
           .passes = {{"world", 8, 1}, {"particles", 6, 5, .queue = 1, .kind = GPU_SPAN_DISPATCH}});
    scene_load(WHOLE_CAPTURE);
    const struct gpu_profile *gpu = &profile.gpu;
    assert_near(ms_of(gpu->busy_ns[SCOPE_ALL]), 1000);
    assert_near(ms_of(gpu_frame_busy_ns(gpu, 42)), 10);
    assert_near(ms_of(gpu_busy_between_ns(&profile.gpu, NS_PER_S, 2 * NS_PER_S)), 500);
    assert_near(ms_of(gpu->queues.items[0].busy_ns[SCOPE_ALL]), 800);
    assert_near(ms_of(gpu->queues.items[1].busy_ns[SCOPE_ALL]), 600);
    assert_near(spread_mean(&gpu->queues.items[1].latency_ms[SCOPE_ALL]), 5);
    assert_near(gpu->passes.items[1].sums[SCOPE_ALL].ms.sum, 600);
    assert_int_equal(gpu->passes.items[1].kind, GPU_SPAN_DISPATCH);
}

static void random_spans_give_the_union_that_counting_does(void **state)
{
    (void)state;
    enum {
        LENGTH_MS = 3000
    };
    bool covered[LENGTH_MS] = {0};
    uint64_t seed = 11, busy_ms[LENGTH_MS / 1000] = {0};
    BEGIN();
    for (uint64_t i = 0; i < 400; i++) {
        uint64_t start = unit_random(&seed) % (LENGTH_MS - 20), length = unit_random(&seed) % 20;
        memset(covered + start, true, length);
        synthetic_record(&capture, RECORD_GPU_SPANS, gpu_spans_record_code,
                         &(struct gpu_spans_record){
                             i % 2,
                             i * 7 % 50,
                             0,
                             1,
                             {{.start_ns = start * NS_PER_MS, .duration_ns = length * NS_PER_MS}}});
    }
    FRAMES(LENGTH_MS / 20, 20);
    scene_load(WHOLE_CAPTURE);
    for (int i = 0; i < LENGTH_MS; i++)
        busy_ms[i / 1000] += covered[i];
    for (size_t i = 0; i < COUNT_OF(busy_ms); i++)
        assert_int_equal(gpu_busy_between_ns(&profile.gpu, i * NS_PER_S, (i + 1) * NS_PER_S),
                         busy_ms[i] * NS_PER_MS);
    assert_int_equal(profile.gpu.frames.count, 50);
    assert_null(gpu_frame_find(&profile.gpu, 50));
}

static void a_frame_or_a_window_without_gpu_times_is_not_zero(void **state)
{
    (void)state;
    BEGIN();
    FRAMES(60, 20);
    scene_load(WHOLE_CAPTURE);
    assert_true(gpu_frame_busy_ns(&profile.gpu, 3) == NOT_MEASURED);
    assert_true(gpu_busy_between_ns(&profile.gpu, 0, NS_PER_S) == NOT_MEASURED);
}

static void windows_and_ranges_hold_their_own_frames(void **state)
{
    (void)state;
    BEGIN();
    FRAMES(1, 5);
    FRAMES(100, 20, {{.draws = 1}}, .passes = {{"menu", 2}});
    FRAMES(85, 25, {{.draws = 10}}, .passes = {{"world", 10}});
    scene_load(WHOLE_CAPTURE);
    const struct window *windows = profile.cpu.windows.items;
    assert_int_equal(profile.cpu.windows.count, 5);
    assert_int_equal(windows[1].frame_count, 50);
    assert_near(spread_mean(&windows[1].gpu_ms), 2);
    assert_int_equal(windows[4].end_ns, 4130 * NS_PER_MS);

    scene_load((struct profile_options){3 * NS_PER_S, 4 * NS_PER_S});
    assert_near(profile_seconds(&profile), 1);
    assert_int_equal(profile.frames.count, 40);
    assert_near(profile.frames.time.ms.min, 25);
    assert_int_equal(profile.cpu.stages[STAGE_DRAW].count, 400);
    assert_int_equal(profile.gpu.passes.count, 1);
    assert_near(ms_of(profile.gpu.busy_ns[SCOPE_ALL]), 400);

    scene_load((struct profile_options){60 * NS_PER_S, UINT64_MAX});
    assert_says(profile.warnings.strings.items[0], "Nothing lies in the range");
}

static void add_counters(const char *label, uint64_t clipping_in, uint64_t clipping_out)
{
    synthetic_record(&capture, RECORD_FIXED_STATISTICS, fixed_statistics_record_code,
                     &(struct fixed_statistics_record){
                         synthetic_label(&capture, label),
                         1,
                         1000,
                         {300, 100, 300, clipping_in, clipping_out, 2500, NOT_MEASURED}});
}

static void counters_are_summed_by_label_and_window(void **state)
{
    (void)state;
    BEGIN();
    add_counters("culls", 100, 50);
    FRAMES(110, 20);
    add_counters("splits", 100, 200);
    FRAMES(10, 20);
    scene_load(WHOLE_CAPTURE);
    const struct counter_table *table = &profile.counters.tables[SOURCE_STATISTICS];
    struct statistic_ratios all = statistic_ratios_of(table, &table->all.sums[SCOPE_ALL]);
    assert_near(all.culled_share, 0.25);
    assert_near(all.overdraw, 2.5);
    assert_near(all.primitives_per_vertex, 1.0 / 3);
    assert_true(
        isnan(statistic_value(table, &table->all.sums[SCOPE_ALL], STATISTIC_COMPUTE_INVOCATIONS)));
    assert_near(counters_of_pass(table, synthetic_label(&capture, "culls"), SCOPE_ALL)->culled, 50);
    assert_null(counters_of_window(table, 1));
    assert_near(statistic_value(table, counters_of_window(table, 2), STATISTIC_CLIPPING_OUT), 200);
}

static void pipelines_and_draws_are_ranked(void **state)
{
    (void)state;
    BEGIN();
    FRAMES(1, 20, .pipelines_created = 2);
    synthetic_record(&capture, RECORD_PIPELINE_NAME, name_record_code,
                     &(struct name_record){2, "water"});
    synthetic_record(&capture, RECORD_GPU_DRAW_SUMS, gpu_draw_sums_record_code,
                     &(struct gpu_draw_sums_record){false, 2, {{1, 10, 500}, {2, 1, 900}}});
    for (uint64_t i = 0; i < 2 * COSTLY_DRAWS_KEPT; i++)
        synthetic_record(&capture, RECORD_GPU_COSTLY_DRAW, gpu_draw_code,
                         &(struct gpu_draw){1, .ns = i * 7 % 40});
    scene_load(WHOLE_CAPTURE);
    const struct gpu_detail *detail = &profile.detail;
    assert_string_equal(detail->ranking.items[0].label, "water");
    assert_false(detail->draws_are_trusted);
    assert_int_equal(detail->costly_draws.count, COSTLY_DRAWS_KEPT);
    for (uint64_t i = 0; i < COSTLY_DRAWS_KEPT; i++)
        assert_int_equal(detail->costly_draws.items[i].ns, 39 - i);
}

static void a_renumbered_location_has_its_new_meaning(void **state)
{
    (void)state;
    BEGIN(.sampled = true);
    uint32_t first = STACK("first"), second = STACK("second");
    FRAMES(1, 20, {{.activities = {{first, 5}}}});
    synthetic_samples_flush(&capture);
    synthetic_record(&capture, RECORD_LOCATIONS, locations_record_code,
                     &(struct locations_record){first, 1, {{second, 4}}});
    FRAMES(1, 20, {{.activities = {{first, 7}}}});
    scene_load(WHOLE_CAPTURE);
    const struct call_tree *tree = samples_tree(profile.samples);
    uint32_t last = (uint32_t)tree->nodes.count - 1;
    assert_string_equal(call_tree_function_of(tree, last)->name, "second");
    assert_int_equal(tree->nodes.items[last].all.running_us, 7000);
}

static void what_is_missing_is_said(void **state)
{
    (void)state;
    BEGIN();
    FRAMES(20, 20);
    synthetic_record(&capture, RECORD_DROP, self_stat_record_code,
                     &(struct self_stat_record){.kind = DROP_GPU_SPANS, .amount = 17});
    synthetic_record(&capture, RECORD_FRAME, frame_record_code, &(struct frame_record){3});
    profile_init(&profile, &WHOLE_CAPTURE);
    synthetic_feed(&capture, &profile);
    char **warnings = profile.warnings.strings.items;
    assert_int_equal(profile.warnings.strings.count, 3);
    assert_says(warnings[0], "cut off");
    assert_says(warnings[1], "Malformed records were skipped: 1");
    assert_says(warnings[2], "GPU's: 17");
}

static void assert_same(const struct profile *a, const struct profile *b)
{
    assert_int_equal(a->hitches.all.count, b->hitches.all.count);
    for (size_t i = 0; i < a->hitches.all.count; i++)
        assert_string_equal(a->hitches.all.items[i].evidence, b->hitches.all.items[i].evidence);
    assert_int_equal(a->hitches.groups[0].count, b->hitches.groups[0].count);
    assert_int_equal(a->verdicts.windows.count, b->verdicts.windows.count);
    for (size_t i = 0; i < a->verdicts.windows.count; i++) {
        assert_string_equal(a->verdicts.windows.items[i].evidence,
                            b->verdicts.windows.items[i].evidence);
        assert_int_equal(a->cpu.windows.items[i].frame_count, b->cpu.windows.items[i].frame_count);
    }
    assert_string_equal(a->verdicts.run.evidence, b->verdicts.run.evidence);
    assert_memory_equal(a->cpu.frame_ms, b->cpu.frame_ms, sizeof a->cpu.frame_ms);
    assert_memory_equal(&a->frames.time, &b->frames.time, sizeof a->frames.time);
}

static void following_a_capture_ends_like_reading_it_at_once(void **state)
{
    (void)state;
    static struct profile followed;
    profile_init(&followed, &WHOLE_CAPTURE);
    BEGIN();
    uint64_t seed = 5;
    for (int i = 0; i < 1500; i++) {
        double extra_ms = i < 3 || unit_random(&seed) % 40 == 0 ? 90 : 0;
        double wait_ms = i / 300 % 2 ? 15 : 0;
        FRAMES(1, 21 + extra_ms,
               {{.stage_ms = {[STAGE_WAIT] = wait_ms, [STAGE_COMPILE] = extra_ms}}},
               .passes = {{"world", 5 + wait_ms}});
        if (i < 20 || unit_random(&seed) % 10 == 0)
            synthetic_feed(&capture, &followed);
    }
    synthetic_end(&capture);
    synthetic_feed(&capture, &followed);
    scene_load(WHOLE_CAPTURE);
    assert_true(profile.hitches.all.count > 20);
    assert_same(&followed, &profile);

    /* What an update works through again stays short. */
    assert_true(followed.verdicts.windows.count - followed.verdicts.settled <= 4);
    assert_true(followed.frames.all.count - followed.frames.settled_frames <= 120);
    profile_finish(&followed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(statistics_are_by_nearest_rank_and_leave_out_frame_0),
        SCENE_TEST(a_lone_frame_counts),
        SCENE_TEST(selection_agrees_with_sorting),
        SCENE_TEST(a_threads_stages_add_up_to_its_time),
        SCENE_TEST(gpu_time_is_the_union_over_queues),
        SCENE_TEST(random_spans_give_the_union_that_counting_does),
        SCENE_TEST(a_frame_or_a_window_without_gpu_times_is_not_zero),
        SCENE_TEST(windows_and_ranges_hold_their_own_frames),
        SCENE_TEST(counters_are_summed_by_label_and_window),
        SCENE_TEST(pipelines_and_draws_are_ranked),
        SCENE_TEST(a_renumbered_location_has_its_new_meaning),
        SCENE_TEST(what_is_missing_is_said),
        SCENE_TEST(following_a_capture_ends_like_reading_it_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
