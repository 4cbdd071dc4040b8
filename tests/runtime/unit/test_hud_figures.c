#include <string.h>

#include "runtime/hud/layout.h"
#include "tests/support/unit.h"

#define MS NS_PER_MS

static struct recent recent;
static struct figures figures;

static int reset(void **state)
{
    (void)state;
    memset(&recent, 0, sizeof recent);
    memset(&figures, 0, sizeof figures);
    return 0;
}

/* Returns the last of them. They follow frame 0. */
static struct recent_frame *add_frames(size_t count, uint64_t ns)
{
    for (size_t i = 0; i < count; i++, recent.count++)
        recent.frames[recent.count] =
            (struct recent_frame){recent.count + 1, ns, ns / 2, NOT_MEASURED};
    return &recent.frames[recent.count - 1];
}

static size_t count_hitches(void)
{
    figures_compute(&figures, &recent, 50 * MS, true);
    size_t count = 0;
    for (size_t i = 0; i < figures.bar_count; i++)
        count += figures.bars[i].is_hitch;
    return count;
}

static void start_up_is_no_frame(void **state)
{
    (void)state;
    add_frames(1, 5000 * MS)->index = 0;
    count_hitches();
    assert_int_equal(figures.frame_ns, NOT_MEASURED);
    assert_int_equal(figures.slowest_ns, NOT_MEASURED);
    assert_int_equal(figures.bar_count + figures.stage_count, 0);
}

static void means_are_recent_and_the_low_looks_further_back(void **state)
{
    (void)state;
    add_frames(1, 40 * MS);
    add_frames(1, 30 * MS);
    add_frames(1, 20 * MS);
    add_frames(297, 10 * MS);
    count_hitches();
    assert_int_equal(figures.frame_ns, 10 * MS);
    assert_int_equal(figures.cpu_ns, 5 * MS);
    assert_int_equal(figures.gpu_ns, NOT_MEASURED);
    assert_int_equal(figures.slowest_ns, 30 * MS);
    assert_int_equal(figures.bar_count, FIGURES_GRAPH_FRAMES);
}

static void gpu_mean_leaves_out_frames_whose_results_are_due(void **state)
{
    (void)state;
    add_frames(1, 10 * MS)->gpu_ns = 6 * MS;
    add_frames(1, 10 * MS)->gpu_ns = 8 * MS;
    add_frames(1, 10 * MS)->gpu_ns = 1 * MS;
    add_frames(2, 10 * MS);
    count_hitches();
    assert_int_equal(figures.gpu_ns, 7 * MS);
}

static void hitch_must_stand_out_from_its_neighbours(void **state)
{
    static const struct {
        uint64_t usual_ms, odd_ms;
        size_t hitches;
    } cases[] = {{16, 33, 1}, {16, 24, 0}, {2, 9, 0}, {2, 11, 1}, {100, 160, 1}, {100, 120, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        reset(state);
        add_frames(40, cases[i].usual_ms * MS);
        add_frames(1, cases[i].odd_ms * MS);
        assert_int_equal(count_hitches(), cases[i].hitches);
        add_frames(40, cases[i].usual_ms * MS);
        assert_int_equal(count_hitches(), cases[i].hitches);
        assert_int_equal(figures.bars[40].is_hitch, cases[i].hitches);
    }
}

static void lasting_slowdown_is_no_hitch(void **state)
{
    (void)state;
    add_frames(50, 16 * MS);
    add_frames(50, 60 * MS);
    assert_int_equal(count_hitches(), 0);
}

static void rhythm_is_no_hitch_but_a_freeze_in_it_is(void **state)
{
    (void)state;
    for (int picture = 0; picture < 150; picture++) {
        add_frames(1, (picture == 100 ? 90 : 32) * MS);
        add_frames(2, 1 * MS);
    }
    assert_int_equal(count_hitches(), 1);
    assert_true(figures.bars[FIGURES_GRAPH_FRAMES - 50 * 3].is_hitch);
}

static void longest_stages_come_first(void **state)
{
    (void)state;
    for (uint64_t i = 1; i <= 3; i++) {
        struct recent_frame *frame = add_frames(1, 100 * MS);
        frame->light = true;
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            frame->stage_ns[stage] = stage;
        frame->stage_ns[STAGE_DRAW] = i * MS;
    }
    count_hitches();
    assert_int_equal(figures.stage_count, FIGURES_STAGES);
    assert_string_equal(figures.stages[0].name, "draw");
    assert_int_equal(figures.stages[0].min_ns, 1 * MS);
    assert_int_equal(figures.stages[0].mean_ns, 2 * MS);
    assert_int_equal(figures.stages[0].max_ns, 3 * MS);
    assert_true(figures.stages[0].sampled);
    assert_string_equal(figures.stages[1].name, "present");
    assert_false(figures.stages[1].sampled);
}

static void stages_from_rules_replace_app(void **state)
{
    (void)state;
    add_frames(1, 10 * MS)->stage_ns[STAGE_APP] = 9 * MS;
    live_stats_add_rule_time(1, 1, "macros", 40 * MS);
    live_stats_add_rule_time(2, 1, "macros", 20 * MS);
    for (os_thread_id tid = 1; tid <= 2; tid++) {
        struct thread_window window = {{[STAGE_APP].self_ns = 45 * MS, [STAGE_DRAW].count = 1}};
        assert_true(live_stats_end_thread_window(tid, &window, &(struct rule_stages){0}));
    }
    for (int frame = 0; frame < 10; frame++)
        live_stats_add_frame(&(struct frame_record){0});
    live_stats_end_window();
    static struct recent live;
    live_stats_copy_recent(&live);
    recent.rule_stages = live.rule_stages;

    count_hitches();
    assert_int_equal(figures.stage_count, 2);
    assert_string_equal(figures.stages[0].name, "macros");
    assert_int_equal(figures.stages[0].mean_ns, 6 * MS);
    assert_int_equal(figures.stages[0].max_ns, NOT_MEASURED);
    assert_int_equal(figures.stages[1].mean_ns, 3 * MS);
}

static void draw_with_name(struct picture *picture, const char *name)
{
    figures = (struct figures){.stage_count = 1, .stages = {{name, false, MS, MS, MS}}};
    layout_draw(picture, &figures, NULL);
}

static void no_name_reaches_beyond_its_cell(void **state)
{
    (void)state;
    static struct picture plain, odd;
    uint64_t seed = 9;
    draw_with_name(&plain, "");
    for (int round = 0; round < 200; round++) {
        char name[200] = {0};
        for (size_t i = unit_random(&seed) % sizeof name; i > 0; i--)
            name[i - 1] = (char)(1 + unit_random(&seed) % 255);
        draw_with_name(&odd, name);
        for (int y = 0; y < PICTURE_HEIGHT; y++) {
            int first = y >= 112 && y < 121 ? 106 : 0;
            assert_memory_equal(&odd.inks[y][first], &plain.inks[y][first], PICTURE_WIDTH - first);
        }
    }
    draw_with_name(&plain, "caf? ?[2J?x");
    draw_with_name(&odd, "caf\xc3\xa9 \x1b[2J\nx");
    assert_memory_equal(&odd, &plain, sizeof odd);
}

static void no_time_is_too_wide_for_its_column(void **state)
{
    (void)state;
    static struct picture picture;
    for (uint64_t ns = 0; ns < UINT64_MAX / 4; ns += ns / 8 + 1) {
        figures = (struct figures){ns, ns, ns, ns, 1, {{ns}}, 1, {{"", false, ns, ns, ns}}};
        layout_draw(&picture, &figures, NULL);
        for (int y = 112; y < 121; y++) {
            for (int x = 107; x < PICTURE_WIDTH; x += 30)
                assert_memory_equal(&picture.inks[y][x], (uint8_t[3]){INK_BACKGROUND}, 3);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(start_up_is_no_frame, reset),
        cmocka_unit_test_setup(means_are_recent_and_the_low_looks_further_back, reset),
        cmocka_unit_test_setup(gpu_mean_leaves_out_frames_whose_results_are_due, reset),
        cmocka_unit_test(hitch_must_stand_out_from_its_neighbours),
        cmocka_unit_test_setup(lasting_slowdown_is_no_hitch, reset),
        cmocka_unit_test_setup(rhythm_is_no_hitch_but_a_freeze_in_it_is, reset),
        cmocka_unit_test_setup(longest_stages_come_first, reset),
        cmocka_unit_test_setup(stages_from_rules_replace_app, reset),
        cmocka_unit_test(no_name_reaches_beyond_its_cell),
        cmocka_unit_test(no_time_is_too_wide_for_its_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
