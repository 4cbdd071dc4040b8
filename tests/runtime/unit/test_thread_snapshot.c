/* A thread's time, frame by frame, from a kernel that is played here. */
#include "runtime/calls/thread_snapshot.h"
#include "tests/support/unit.h"

#define FRAME_NS (16 * NS_PER_MS)
#define WORK_NS (10 * NS_PER_MS)

static struct {
    uint64_t now_ns, running_ns, runnable_ns;
    unsigned runnable_reads;
} kernel;
static struct time_baseline baseline;
static struct thread thread;

bool read_running(os_thread_id tid, uint64_t *ns) __asm__("__wrap_os_thread_running_ns");
bool read_running(os_thread_id tid, uint64_t *ns)
{
    (void)tid;
    *ns = kernel.running_ns;
    return true;
}

bool read_runnable(os_thread_id tid, uint64_t *ns) __asm__("__wrap_os_thread_runnable_ns");
bool read_runnable(os_thread_id tid, uint64_t *ns)
{
    (void)tid;
    kernel.runnable_reads++;
    *ns = kernel.runnable_ns;
    return true;
}

/* Returns how much of the frames was booked as waiting for a core. */
static uint64_t run_frames(unsigned count, uint64_t frame_ns, uint64_t runnable_ns)
{
    uint64_t booked_ns = 0;
    for (unsigned i = 0; i < count; i++) {
        kernel.now_ns += frame_ns;
        kernel.running_ns += WORK_NS;
        kernel.runnable_ns += runnable_ns;
        struct thread_time time = take_time_deltas(&baseline, &thread, kernel.now_ns);
        assert_int_equal(time.running_ns, WORK_NS);
        assert_true(time.running_ns + time.runnable_ns <= frame_ns);
        booked_ns += time.runnable_ns;
    }
    return booked_ns;
}

static int settle(void **state)
{
    (void)state;
    run_frames(100, FRAME_NS, 0);
    kernel.runnable_reads = 0;
    return 0;
}

static void even_frames_ask_about_ten_times_a_second(void **state)
{
    (void)state;
    uint64_t booked_ns = run_frames(700, FRAME_NS, NS_PER_MS / 10);
    assert_int_equal(kernel.runnable_reads, 100);
    assert_int_equal(booked_ns + run_frames(7, FRAME_NS, 0), 70 * NS_PER_MS);
}

static void a_long_frame_gets_its_own_wait_wherever_it_falls(void **state)
{
    (void)state;
    for (unsigned even = 100; even < 107; even++) {
        assert_int_equal(run_frames(1, FRAME_NS + 9 * NS_PER_MS, 9 * NS_PER_MS), 9 * NS_PER_MS);
        assert_int_equal(run_frames(even, FRAME_NS, 0), 0);
    }
}

static void a_busy_machine_is_asked_in_each_frame(void **state)
{
    (void)state;
    assert_int_equal(run_frames(20, FRAME_NS, 3 * NS_PER_MS), 60 * NS_PER_MS);
    for (int i = 0; i < 20; i++)
        assert_int_equal(run_frames(1, FRAME_NS, 3 * NS_PER_MS), 3 * NS_PER_MS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(even_frames_ask_about_ten_times_a_second, settle),
        cmocka_unit_test_setup(a_long_frame_gets_its_own_wait_wherever_it_falls, settle),
        cmocka_unit_test_setup(a_busy_machine_is_asked_in_each_frame, settle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
