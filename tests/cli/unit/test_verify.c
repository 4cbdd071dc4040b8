/* Where `doctor --verify` draws the line between right, wrong and not measured. */
#include <stdlib.h>
#include <string.h>

#include "cli/doctor/verify/comparisons.h"
#include "tests/support/unit.h"

#define CALM "preempted_share 0.01"
#define BUSY "preempted_share 0.5"

static unsigned counts[RESULT_COUNT];
static struct results results;

/* It borrows the facts, so it is not finished. */
#define RUN_WITH(...)                                                \
    (&(struct probe_run){.facts = {.items = (char *[]){__VA_ARGS__}, \
                                   .count = COUNT_OF(((char *[]){__VA_ARGS__}))}})

static struct results *begin(void)
{
    memset(counts, 0, sizeof counts);
    results = results_counted_in(counts);
    return &results;
}

/* The worst result of the rows that were added. */
static enum result end(void)
{
    struct printer printer = printer_to(tmpfile(), true);
    results_print(&results, &printer);
    fclose(printer.out);
    return counts[RESULT_WRONG]          ? RESULT_WRONG
           : counts[RESULT_NOT_MEASURED] ? RESULT_NOT_MEASURED
                                         : RESULT_RIGHT;
}

static enum result verdict_of(enum bound found, char *load, char *share)
{
    struct probe_run *run = RUN_WITH(load, share);
    run->profile.verdicts.run.bound = found;
    compare_verdict(begin(), run, "verdict", BOUND_GPU);
    return end();
}

static void another_verdict_is_wrong_only_if_the_planted_limit_held(void **state)
{
    (void)state;
    char *held = "planted_share 0.9", *lost = "planted_share 0.4";
    assert_int_equal(verdict_of(BOUND_GPU, BUSY, lost), RESULT_RIGHT);
    assert_int_equal(verdict_of(BOUND_PACED, CALM, held), RESULT_WRONG);
    assert_int_equal(verdict_of(BOUND_PACED, "preempted_share nan", held), RESULT_WRONG);
    assert_int_equal(verdict_of(BOUND_PACED, BUSY, held), RESULT_NOT_MEASURED);
    assert_int_equal(verdict_of(BOUND_PACED, CALM, lost), RESULT_NOT_MEASURED);
    assert_int_equal(verdict_of(BOUND_UNKNOWN, CALM, held), RESULT_NOT_MEASURED);
}

static enum result gpu_busy_of(double headroom, char *timestamps)
{
    struct probe_run *run = RUN_WITH(CALM, "planted_share 0.9", timestamps);
    run->profile.verdicts.run.gpu_headroom = headroom;
    compare_gpu_busy(begin(), run);
    return end();
}

static void headroom_on_a_full_gpu_is_wrong(void **state)
{
    (void)state;
    assert_int_equal(gpu_busy_of(0.02, "timestamps yes"), RESULT_RIGHT);
    assert_int_equal(gpu_busy_of(0.25, "timestamps yes"), RESULT_WRONG);
    assert_int_equal(gpu_busy_of(NAN, "timestamps yes"), RESULT_NOT_MEASURED);
    assert_int_equal(gpu_busy_of(NAN, ""), RESULT_NOT_MEASURED);
}

static enum result overhead_of(char *frame, char *load, char *plain_load)
{
    compare_overhead(begin(), RUN_WITH(frame, load),
                     RUN_WITH("frame_ms 12", "planted_share 0.98", plain_load));
    return end();
}

static void longer_frames_are_wrong_if_both_runs_were_calm(void **state)
{
    (void)state;
    assert_int_equal(overhead_of("frame_ms 12.3", CALM, CALM), RESULT_RIGHT);
    assert_int_equal(overhead_of("frame_ms 16", CALM, CALM), RESULT_WRONG);
    assert_int_equal(overhead_of("frame_ms 16", BUSY, CALM), RESULT_NOT_MEASURED);
    assert_int_equal(overhead_of("frame_ms 12.3", CALM, BUSY), RESULT_NOT_MEASURED);
}

static enum result pass_time_of(double found_ms, char *load, char *empty)
{
    struct probe_run *run =
        RUN_WITH(load, empty, "heavy_count 1", "heavy_mean_ms 12", "heavy_quickest_ms 9");
    struct spread spans = {0};
    spread_add(&spans, found_ms);
    compare_pass_time(begin(), run, "heavy", spans);
    return end();
}

static void a_pass_is_wrong_beyond_what_delays_explain(void **state)
{
    (void)state;
    assert_int_equal(pass_time_of(11.5, CALM, "empty_ms 1"), RESULT_RIGHT);
    assert_int_equal(pass_time_of(14, BUSY, "empty_ms 1"), RESULT_WRONG);
    assert_int_equal(pass_time_of(6, CALM, "empty_ms 1"), RESULT_WRONG);
    assert_int_equal(pass_time_of(6, BUSY, "empty_ms 1"), RESULT_NOT_MEASURED);
    assert_int_equal(pass_time_of(8.5, CALM, "empty_ms 1"), RESULT_NOT_MEASURED);
    assert_int_equal(pass_time_of(8.5, CALM, "empty_ms 7"), RESULT_NOT_MEASURED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_verdict_is_wrong_only_if_the_planted_limit_held),
        cmocka_unit_test(headroom_on_a_full_gpu_is_wrong),
        cmocka_unit_test(longer_frames_are_wrong_if_both_runs_were_calm),
        cmocka_unit_test(a_pass_is_wrong_beyond_what_delays_explain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
