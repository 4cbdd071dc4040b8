/* What each figure of a report covers, in captures whose right figures are known. */
#include "cli/report/text.h"
#include "common/capture/records_zone.h"
#include "tests/cli/unit/figures.h"

#define TEST(name) cmocka_unit_test_teardown(name, finish)
#define assert_figure(path, expected) assert_float_equal(known(path), expected, 0.01)

static json_t *report;
static char *text;

static double known(const char *path)
{
    double value = figure(report, path);
    if (isnan(value))
        fail_msg("%s has no figure", path);
    return value;
}

static void load_from(uint64_t from_ns)
{
    json_decref(report);
    free(text);
    report = report_between(from_ns, UINT64_MAX);
    size_t size;
    FILE *out = open_memstream(&text, &size);
    struct printer printer = printer_to(out, true);
    report_text(&profile, &printer);
    assert_int_equal(fclose(out), 0);
}

static int finish(void **state)
{
    json_decref(report);
    free(text);
    report = NULL;
    text = NULL;
    return scene_finish(state);
}

static void load_for_3_s(void)
{
    FRAMES(1, 3030, {{.stage_ms = {[STAGE_COMPILE] = 2000, [STAGE_DRAW] = 900}, .draws = 1}},
           .passes = {{"world", 3000}});
}

static void play(size_t frames)
{
    FRAMES(frames, 20,
           {{.stage_ms = {[STAGE_DRAW] = 1, [STAGE_DESCRIPTORS] = 3, [STAGE_PRESENT] = 10},
             .lead_in_ms = {[STAGE_DRAW] = 2, [STAGE_PRESENT] = 4},
             .draws = 100}},
           .passes = {{"world", 5}});
}

static void a_draw_costs_the_same_with_start_up_and_a_hitch_or_without(void **state)
{
    (void)state;
    BEGIN();
    load_for_3_s();
    play(4);
    FRAMES(1, 120, {{.stage_ms[STAGE_DRAW] = 100, .lead_in_ms[STAGE_DRAW] = 20, .draws = 100}},
           .passes = {{"world", 30}});
    play(200);
    for (uint64_t from_s = 0; from_s <= 4; from_s += 4) {
        load_from(from_s * NS_PER_S);
        assert_figure("per_draw.us", 40);
        assert_figure("per_draw.lead_in_us", 20);
        assert_figure("stages.draw.per_draw.us", 10);
        assert_figure("threads.0.stages.descriptors.per_draw.us", 30);
        assert_figure("gpu.busy_share", 0.25);
        assert_says(text,
                    "Per draw  40.0 us in calls, 20.0 us before them (lead-in); 100 draws a frame");
        assert_true(strstr(text, "  descriptors") < strstr(text, "  draw"));
        assert_says(text, "busy 25% of the time");
    }
}

static void totals_keep_start_up(void **state)
{
    (void)state;
    BEGIN();
    load_for_3_s();
    play(200);
    load_from(0);
    assert_figure("stages.compile.ms", 2000);
    assert_figure("stages.compile.per_draw.us", 0);
    assert_figure("calls.vkCmdDraw.ms", 1100);
    assert_figure("gpu.busy_ms", 4000);
    assert_figure("recorded_s", 7.03);
    assert_figure("steady_s", 4);
    assert_null(strstr(text, "vkCreateGraphicsPipelines"));
}

static void frames_within_one_slice_still_give_the_cost_of_a_draw(void **state)
{
    (void)state;
    BEGIN();
    load_for_3_s();
    play(8);
    load_from(0);
    assert_figure("per_draw.us", 40);
    assert_says(text, "over all threads; start-up included");
}

static void a_multi_draw_counts_its_draws(void **state)
{
    (void)state;
    BEGIN();
    FRAMES(100, 20, {{.stage_ms[STAGE_DRAW] = 1, .draws = 2, .further_draws = 48}});
    load_from(0);
    assert_figure("stages.draw.count", 200);
    assert_figure("stages.draw.draws", 5000);
    assert_figure("per_draw.us", 20);
    assert_says(text, "5,000 draws");
}

static void draws_that_are_recorded_once_count_each_time_they_are_submitted(void **state)
{
    (void)state;
    BEGIN();
    for (int i = 0; i < 100; i++) {
        synthetic_record(&capture, RECORD_FRAME_WORK, frame_work_record_code,
                         &(struct frame_work_record){10});
        FRAMES(1, 20, {{.stage_ms[STAGE_SUBMIT] = 1, .draws = i ? 0 : 10}});
    }
    load_from(0);
    assert_figure("per_draw.us", 100);
    assert_figure("stages.submit.per_draw.us", 100);
    assert_says(text, "1,000 draws");
}

static void add_zone_and_draw(double ms)
{
    uint64_t ns = (uint64_t)(ms * NS_PER_MS);
    synthetic_record(&capture, RECORD_USER_ZONE_SUMS, user_zone_sums_record_code,
                     &(struct user_zone_sums_record){1, 1, {{1, 1, ns}}});
    synthetic_record(&capture, RECORD_GPU_DRAW_SUMS, gpu_draw_sums_record_code,
                     &(struct gpu_draw_sums_record){true, 1, {{0, 1, ns}}});
    synthetic_record(&capture, RECORD_GPU_COSTLY_DRAW, gpu_draw_code,
                     &(struct gpu_draw){.frame = capture.frame, .ns = ns});
}

static void zones_and_the_costliest_draws_leave_out_start_up(void **state)
{
    (void)state;
    BEGIN();
    synthetic_record(&capture, RECORD_USER_ZONE, user_zone_record_code,
                     &(struct user_zone_record){1, 1, 0, "update"});
    for (int i = 0; i < 3; i++) {
        add_zone_and_draw(400);
        FRAMES(1, 500);
    }
    for (int i = 0; i < 100; i++) {
        add_zone_and_draw(2);
        play(1);
    }
    load_from(0);
    assert_figure("zones.0.self_ms", 1400);
    assert_figure("zones.0.frame_self_ms.max", 2);
    assert_figure("gpu.pipelines.0.ms", 1400);
    assert_figure("gpu.costliest_draws.0.ms", 2);
    assert_says(text, "update    100     100   100");
}

static void app_is_split_and_a_limiter_is_in_no_lead_in(void **state)
{
    (void)state;
    BEGIN();
    FRAMES(204, 20,
           {{.stage_ms = {[STAGE_DRAW] = 1, [STAGE_CLEAR] = 0.5, [STAGE_PRESENT] = 2},
             .spinning_ms = 2,
             .blocked_ms = 14,
             .lead_in_ms = {[STAGE_CLEAR] = 14.5, [STAGE_DRAW] = 2},
             .draws = 100}});
    load_from(0);
    assert_figure("stages.app.running_ms", 510);
    assert_figure("threads.0.stages.app.blocked_ms", 2856);
    assert_figure("windows.1.threads.0.stages.app.blocked_ms", 700);
    assert_figure("per_draw.lead_in_us", 25);
    assert_figure("stages.draw.per_draw.lead_in_us", 20);
    assert_figure("stages.clear.per_draw.lead_in_us", 5);
    assert_figure("stages.clear.lead_in_ms", 2958);
    assert_says(text, "app running   125");
    assert_says(text, "app waiting   700");
}

static void samples_say_where_a_thread_was_blocked(void **state)
{
    (void)state;
    for (int in_app = 0; in_app < 2; in_app++) {
        BEGIN(.sampled = true);
        FRAMES(200, 20,
               {{.stage_ms[STAGE_DRAW] = in_app ? 12 : 8,
                 .blocked_ms = 6,
                 .activities = {{STACK("main;wait"), 6, true, in_app ? STAGE_APP : STAGE_DRAW}}}});
        load_from(0);
        assert_figure("stages.app.blocked_ms", in_app ? 1200 : 0);
        finish(state);
    }
}

static void waiting_for_a_core_is_not_running(void **state)
{
    (void)state;
    BEGIN();
    FRAMES(100, 20, {{.stage_ms[STAGE_DRAW] = 10, .runnable_ms = 8}});
    load_from(0);
    assert_figure("stages.app.running_ms", 600);
}

static void the_title_names_the_gpu_that_did_the_work(void **state)
{
    (void)state;
    BEGIN();
    synthetic_record(
        &capture, RECORD_GPU_QUEUE, gpu_queue_record_code,
        &(struct gpu_queue_record){1, API_VULKAN, "graphics", "Discrete", .timed = true});
    FRAMES(100, 20, .passes = {{"probe", 0.1}, {"world", 5, .queue = 1}});
    load_from(0);
    assert_says(text, "of Vulkan on Discrete");
}

static void threads_that_share_a_name_are_told_apart(void **state)
{
    (void)state;
    BEGIN(.threads = {"game", "worker", "worker"}, .others = {"game", "llvmpipe-0"},
          .sampled = true);
    uint32_t in_driver = STACK("start_thread@libc.so.6;queue@libvulkan_radeon.so");
    FRAMES(100, 20, {{.draws = 1, .activities = {{STACK("main;draw@libvulkan_radeon.so"), 5}}}},
           .others = {{{in_driver, 4}}, {{in_driver, 3}}});
    load_from(0);
    assert_string_equal(json_string_value(member(report, "threads.0.label")), "game");
    assert_string_equal(json_string_value(member(report, "threads.1.name")), "worker");
    assert_string_equal(json_string_value(member(report, "threads.1.label")), "worker [102]");
    assert_string_equal(json_string_value(member(report, "threads.2.label")), "worker [103]");
    assert_says(text, "game 42%, driver [105] 33%, llvmpipe-0 25%");
}

static void other_windows_are_named(void **state)
{
    (void)state;
    BEGIN();
    for (int i = 0; i < 10; i++) {
        synthetic_record(&capture, RECORD_SURFACE, surface_record_code,
                         &(struct surface_record){1, 200, 100, 12});
        synthetic_record(&capture, RECORD_SURFACE, surface_record_code,
                         &(struct surface_record){2, 640, 480, 5, 5});
        FRAMES(5, 40);
    }
    load_from(0);
    assert_figure("surfaces.0.presents", 120);
    assert_true(json_is_false(member(report, "surfaces.0.main")));
    assert_true(json_is_true(member(report, "surfaces.1.main")));
    assert_says(text, "window of 640x480. Other windows: 200x100 (120 presents).");
}

static void frames_before_the_games_window_opened_are_start_up(void **state)
{
    (void)state;
    BEGIN();
    for (int i = 0; i < 30; i++) {
        bool is_open = i >= 20;
        synthetic_record(&capture, RECORD_SURFACE, surface_record_code,
                         &(struct surface_record){1, 48, 48, 10, is_open ? 0 : 10});
        if (is_open)
            synthetic_record(&capture, RECORD_SURFACE, surface_record_code,
                             &(struct surface_record){2, 640, 480, 5, 5});
        FRAMES(is_open ? 5 : 10, is_open ? 40 : 20);
    }
    load_from(0);
    assert_figure("frames.fps", 25);
    assert_figure("startup.frames", 201);
    assert_true(json_is_true(member(report, "surfaces.1.main")));
}

static void a_toolbar_that_keeps_drawing_is_not_blamed(void **state)
{
    (void)state;
    BEGIN(.threads = {"game", "toolbar"});
    for (int i = 0; i < 61; i++) {
        double scale = i == 30 ? 10 : 1;
        FRAMES(1, 30 * scale,
               {{.stage_ms[STAGE_PRESENT] = 0.5, .blocked_ms = 30 * scale - 0.6, .draws = 20},
                {.stage_ms[STAGE_PRESENT] = 0.1 * scale,
                 .blocked_ms = 29 * scale,
                 .draws = 2 * scale}});
    }
    load_from(0);
    assert_says(json_string_value(member(report, "hitches.0.evidence")), "game: app +270");
}

static void windows_that_a_capture_does_not_tell_apart_get_a_warning(void **state)
{
    (void)state;
    BEGIN(.threads = {"game", "toolbar"});
    FRAMES(50, 20, {{.stage_ms[STAGE_PRESENT] = 1}, {.stage_ms[STAGE_PRESENT] = 1}});
    load_from(0);
    assert_says(text, "100 presents for 50 frames");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_draw_costs_the_same_with_start_up_and_a_hitch_or_without),
        TEST(totals_keep_start_up),
        TEST(frames_within_one_slice_still_give_the_cost_of_a_draw),
        TEST(a_multi_draw_counts_its_draws),
        TEST(draws_that_are_recorded_once_count_each_time_they_are_submitted),
        TEST(zones_and_the_costliest_draws_leave_out_start_up),
        TEST(app_is_split_and_a_limiter_is_in_no_lead_in),
        TEST(samples_say_where_a_thread_was_blocked),
        TEST(waiting_for_a_core_is_not_running),
        TEST(the_title_names_the_gpu_that_did_the_work),
        TEST(threads_that_share_a_name_are_told_apart),
        TEST(other_windows_are_named),
        TEST(a_toolbar_that_keeps_drawing_is_not_blamed),
        TEST(windows_that_a_capture_does_not_tell_apart_get_a_warning),
        TEST(frames_before_the_games_window_opened_are_start_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
