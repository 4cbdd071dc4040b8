/* When stack samples give the times of light calls. The test plays thread, ticker and clock. */
#include <stdlib.h>

#include "runtime/calls/command.h"
#include "runtime/calls/thread_list.h"
#include "runtime/calls/thread_snapshot.h"
#include "runtime/recorder/sampled_calls.h"
#include "tests/support/unit.h"

enum {
    DRAW = COMMAND_FIRST_VULKAN,
    STEP_NS = 10000,
    NO_SAMPLES = -1,
};

static const struct command commands[] = {{"draw", NULL, STAGE_DRAW}};
static struct thread *thread;
static uint64_t now_ns = NS_PER_S, next_look_ns, looks;
static uint32_t random_bits;

/* The clock has not been measured, so a tick is a nanosecond of this one. */
uint64_t read_clock(void) __asm__("__wrap_os_monotonic_ns");
uint64_t read_clock(void)
{
    return now_ns;
}

void leave_clock(void) __asm__("__wrap_clock_init");
void leave_clock(void)
{
}

static void step(bool is_in_call, bool is_new_call)
{
    uint64_t count = atomic_fetch_add(&thread->calls[DRAW].count, is_new_call) + is_new_call;
    thread->open_call = is_in_call ? count << OPEN_CALL_COUNT_SHIFT | OPEN_CALL_LIGHT | DRAW : 0;
    now_ns += STEP_NS;
    if (now_ns >= next_look_ns) {
        next_look_ns = now_ns + sampled_calls_look(thread, now_ns);
        looks++;
    }
    sampled_calls_review(thread, now_ns);
}

/* A fifth of the time is in brief calls. Returns the milliseconds that were charged to them. */
static uint64_t run(unsigned seconds, int percent_in_samples)
{
    uint64_t before = thread->recorded->sampled_ticks[DRAW];
    looks = 0;
    for (uint64_t i = 0; i < seconds * NS_PER_S / STEP_NS; i++) {
        random_bits = random_bits * 1664525u + 1013904223u;
        step(random_bits < UINT32_MAX / 5, true);
        if (percent_in_samples != NO_SAMPLES && now_ns % (100 * NS_PER_MS) == 0)
            sampled_calls_add_stack_sample(thread->tid, DRAW, now_ns,
                                           (uint64_t)percent_in_samples * NS_PER_MS);
    }
    return (thread->recorded->sampled_ticks[DRAW] - before) / NS_PER_MS;
}

static int settle(void **state)
{
    (void)state;
    run(8, 20);
    return 0;
}

static void samples_that_agree_give_the_time_for_fewer_looks(void **state)
{
    (void)state;
    assert_in_range(run(5, 20), 995, 1005);
    assert_in_range(looks, 5 * 140, 5 * 220);
}

static void samples_that_miss_calls_or_stop_are_not_used(void **state)
{
    const int percents[] = {8, NO_SAMPLES};
    for (size_t i = 0; i < COUNT_OF(percents); i++) {
        settle(state);
        run(3, percents[i]);
        assert_in_range(run(5, percents[i]), 900, 1100);
        assert_int_equal(looks, 5 * 1000);
    }
}

static void a_call_that_lasts_is_charged_as_it_runs(void **state)
{
    (void)state;
    uint64_t before = thread->recorded->sampled_ticks[DRAW];
    for (uint64_t i = 0; i < 50 * NS_PER_MS / STEP_NS; i++)
        step(true, i == 0);
    assert_in_range(thread->recorded->sampled_ticks[DRAW] - before, 45 * NS_PER_MS, 55 * NS_PER_MS);
    assert_in_range(run(1, 20), 150, 250);
    assert_in_range(looks, 999, 1001);
}

int main(void)
{
    setenv("DRAWPROF_ZONES", "light", true);
    command_register(API_VULKAN, commands, COUNT_OF(commands));
    thread = thread_attach();
    thread->used[thread->used_count++] = DRAW;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(samples_that_agree_give_the_time_for_fewer_looks, settle),
        cmocka_unit_test(samples_that_miss_calls_or_stop_are_not_used),
        cmocka_unit_test_setup(a_call_that_lasts_is_charged_as_it_runs, settle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
