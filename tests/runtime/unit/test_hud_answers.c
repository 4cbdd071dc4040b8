/* The panel's limit and last hitch, on frames whose answer is known. */
#include <string.h>

#include "runtime/hud/figures.h"
#include "tests/support/unit.h"

#define MS(ms) ((uint64_t)((ms) * (double)NS_PER_MS))

/* In milliseconds. A `gpu` of 0 is not measured. */
struct work {
    double frame, cpu, calls, call_wait, gpu, core_wait;
    double compile, upload, upload_mb;
};

enum timing {
    FREE,   /* errors add up */
    CLOCKED /* each frame ends near a tick */
};

static struct recent recent;
static struct figures figures;
static uint64_t seed, frames_added;

static int reset(void **state)
{
    (void)state;
    memset(&recent, 0, sizeof recent);
    memset(&figures, 0, sizeof figures);
    seed = 5;
    frames_added = 0;
    return 0;
}

static void add_frames(size_t count, struct work work, enum timing timing)
{
    for (double late_ms = 0; count > 0; count--) {
        if (recent.count == RECENT_FRAMES)
            memmove(recent.frames, recent.frames + 1, --recent.count * sizeof *recent.frames);
        double error_ms = ((double)(unit_random(&seed) % 1001) - 500) / 1000;
        struct recent_frame frame = {++frames_added,
                                     MS(work.frame + error_ms - late_ms),
                                     MS(work.cpu),
                                     work.gpu ? MS(work.gpu) : NOT_MEASURED,
                                     .upload_bytes = (uint64_t)(work.upload_mb * 1e6),
                                     .busiest_calls_ns = MS(work.calls),
                                     .busiest_runnable_ns = MS(work.core_wait),
                                     .call_wait_ns = MS(work.call_wait)};
        frame.stage_ns[STAGE_COMPILE] = MS(work.compile);
        frame.stage_ns[STAGE_UPLOAD] = MS(work.upload);
        recent.frames[recent.count++] = frame;
        late_ms = timing == CLOCKED ? error_ms : 0;
    }
}

static void compute(bool times_draws)
{
    figures_compute(&figures, &recent, MS(50), times_draws);
}

static void limit_is_named_only_as_far_as_the_sums_show_it(void **state)
{
    static const struct {
        const char *words;
        struct work work;
        enum timing timing;
        double refresh_ms;
        bool is_flight;
    } cases[] = {
        {"GPU-bound", {22, 5, 2, 17, 21.8}},
        {"CPU-bound: program", {22, 21.5, 3, 0, 8}},
        {"CPU-bound: driver", {22, 21.5, 16, 0, 8}},
        {"CPU-bound", {22, 21.5, 11, 0, 8}},
        {"CPU-bound", {22, 21.5, 1, 0, 8}, .is_flight = true},
        /* A GL pass that holds the gaps between its commands. */
        {"CPU-bound: program", {22, 21.5, 3, 0, 21.8}},
        {"waits outside the API", {22, 5, 2, 0, 21.8}},
        {"paced", {1000 / 60.0, 5, 2, 11, 15}, CLOCKED},
        {"paced", {23, 5, 2, 0, 8}, CLOCKED},
        /* A limiter that spins, which very even work at an odd rate would look like. */
        {"paced", {20, 19.9, 2, 0, 8}, CLOCKED},
        {"limit unknown", {23, 22.9, 2, 0, 8}, CLOCKED},
        /* Too slow for vsync. */
        {"CPU-bound: program", {1000 / 30.0, 20, 2, 13, 8}, CLOCKED, 1000 / 60.0},
        {"GPU-bound", {1000 / 30.0, 5, 2, 28, 20}, CLOCKED, 1000 / 60.0},
        {"paced", {1000 / 30.0, 5, 2, 0, 8}, CLOCKED, 1000 / 60.0},
        {"waits in API calls", {22, 5, 2, 17}},
        {"limit unknown", {22, 5, 2, 0, 8, 16}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        reset(state);
        recent.refresh_ns = MS(cases[i].refresh_ms);
        add_frames(20, cases[i].work, cases[i].timing);
        compute(!cases[i].is_flight);
        assert_int_equal(figures.limit, LIMIT_UNKNOWN);
        add_frames(200, cases[i].work, cases[i].timing);
        add_frames(1, (struct work){300, 299}, FREE);
        compute(!cases[i].is_flight);
        assert_string_equal(frame_limit_words(figures.limit), cases[i].words);
    }
}

static const struct work usual = {16, 6, 2, 10, 8};

static void hitch_is_named_by_what_grew(void **state)
{
    static const struct {
        const char *cause;
        struct work work;
    } cases[] = {
        {"app", {116, 106, 2, 10, 8}},
        {"driver", {116, 106, 102, 10, 8}},
        {"compile", {116, 106, 42, 10, 8, .compile = 40}},
        {"upload", {116, 106, 12, 10, 8, .upload = 10, .upload_mb = 25}},
        {"gpu", {116, 6, 2, 110, 108}},
        {"gpu+compile", {116, 16, 12, 100, 98, .compile = 10}},
        {"preempted", {116, 6, 2, 10, 8, 100}},
        {"waiting", {116, 6, 2, 10, 8}},
        {"unknown", {116, 66, 32, 50, 8}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        reset(state);
        add_frames(40, usual, FREE);
        add_frames(1, cases[i].work, FREE);
        add_frames(5, usual, FREE);
        compute(true);
        assert_int_equal(figures.hitch.frame, 41);
        assert_string_equal(figures.hitch.cause, cases[i].cause);
    }
}

static void hitch_outlives_its_frame_unless_frames_went_unseen(void **state)
{
    (void)state;
    add_frames(40, usual, FREE);
    add_frames(1, (struct work){116, 106, 2}, FREE);
    for (int refresh = 0; refresh < 10; refresh++) {
        add_frames(100, usual, CLOCKED);
        compute(false);
    }
    assert_string_equal(figures.hitch.cause, "cpu");
    assert_in_range(figures.hitch.age_ns, MS(15990), MS(16010));
    add_frames(RECENT_FRAMES, usual, FREE);
    compute(false);
    assert_null(figures.hitch.cause);
}

static void start_up_and_a_lasting_slowdown_leave_no_hitch(void **state)
{
    (void)state;
    add_frames(2, (struct work){900, 890}, FREE);
    add_frames(40, usual, FREE);
    compute(true);
    assert_null(figures.hitch.cause);
    add_frames(2, (struct work){60, 59}, FREE);
    compute(true);
    assert_non_null(figures.hitch.cause);
    add_frames(40, (struct work){60, 59}, FREE);
    compute(true);
    assert_null(figures.hitch.cause);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limit_is_named_only_as_far_as_the_sums_show_it),
        cmocka_unit_test(hitch_is_named_by_what_grew),
        cmocka_unit_test_setup(hitch_outlives_its_frame_unless_frames_went_unseen, reset),
        cmocka_unit_test_setup(start_up_and_a_lasting_slowdown_leave_no_hitch, reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
