#include "tests/support/unit.h"

#include "sampler/collect/fault_credit.h"
#include "sampler/output/frame_starts.h"

/* Frame 0 is slow, which is no stall; frame 2 stalls from 260 to 410. */
static const uint64_t starts_ns[] = {0, 200, 210, 410, 420, 430};
static struct frame_starts frames;

static uint64_t frames_at(uint64_t time_ns, uint64_t *start_ns)
{
    uint64_t frame = COUNT_OF(starts_ns) - 1;
    while (starts_ns[frame] > time_ns)
        frame--;
    *start_ns = starts_ns[frame];
    return frame;
}

static void assert_piece(uint64_t end_ns, uint64_t start_ns, uint64_t frame, bool stall)
{
    struct sample_piece piece = frame_starts_last_piece(&frames, 0, end_ns);
    assert_int_equal(piece.start_ns, start_ns);
    assert_int_equal(piece.frame, frame);
    assert_int_equal(piece.stall, stall);
}

static void a_long_wait_is_cut_where_stalls_begin_and_end(void **state)
{
    (void)state;
    frames.stall_ns = 50;
    frame_starts_update(&frames, &(struct sampler_host){.frames_at = frames_at}, 205);
    frame_starts_update(&frames, &(struct sampler_host){.frames_at = frames_at}, 1000);
    assert_piece(1000, 480, 5, true);
    assert_piece(480, 410, 5, false);
    assert_piece(410, 260, 2, true);
    assert_piece(260, 0, 2, false);

    frames.stall_ns = 0;
    assert_piece(100, 0, 0, true);
}

static void page_faults_take_only_the_kernel_time_that_they_can_have_caused(void **state)
{
    (void)state;
    const uint64_t ms = NS_PER_MS;
    struct fault_credit credit = {0};
    assert_int_equal(fault_credit_take(&credit, ms, 10 * ms), 0);

    /* A stray one, in a long system call. */
    fault_credit_add(&credit, 1, 10 * ms, ms);
    assert_int_equal(fault_credit_take(&credit, 5 * ms, 11 * ms), 4 * NS_PER_US);
    assert_int_equal(fault_credit_take(&credit, ms, 12 * ms), 0);

    /* A flood of 8 ms, which may have gone on for two more, and then a long system call. */
    fault_credit_add(&credit, 5000, 20 * ms, ms);
    assert_int_equal(fault_credit_take(&credit, 9 * ms, 21 * ms), 9 * ms);
    assert_int_equal(fault_credit_take(&credit, 30 * ms, 51 * ms), ms);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_wait_is_cut_where_stalls_begin_and_end),
        cmocka_unit_test(page_faults_take_only_the_kernel_time_that_they_can_have_caused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
