/* A made-up thread is stopped at uneven times. Its clock is exact, or moves in ticks. */
#include "sampler/collect/stop_states.h"
#include "tests/support/unit.h"

struct phase {
    unsigned us;
    enum stop_place place;
    bool runs, stands_still;
};

struct shares {
    double of_state[SAMPLE_STATE_COUNT], unsampled;
};

/* The phases repeat for 20 s. */
static struct shares sample(const struct phase *phases, size_t count, uint64_t tick_ns)
{
    struct stop_states states = {2 * tick_ns};
    struct shares shares = {0};
    uint64_t seed = 7, running_ns = 0, read_ns = 0, stopped_ns = 0, next_ns = NS_PER_MS;
    const uint64_t length_ns = 20 * NS_PER_S, step_ns = 10 * NS_PER_US;
    for (uint64_t now_ns = 0, index = 0; now_ns < length_ns; index++) {
        const struct phase *phase = &phases[index % count];
        for (uint64_t end_ns = now_ns + phase->us * NS_PER_US; now_ns < end_ns;) {
            now_ns += step_ns;
            running_ns += phase->runs ? step_ns : 0;
            if (now_ns < next_ns)
                continue;
            struct thread_stop stop = {phase->place,
                                       phase->stands_still ? 1 + index % count : now_ns,
                                       .weight_ns = now_ns - stopped_ns};
            if (stop_states_need_clock(&states, &stop))
                stop.running_ns = running_ns - (tick_ns ? running_ns % tick_ns : 0) - read_ns;
            read_ns += stop.running_ns;
            enum sample_state state;
            bool has_sample = stop_states_add(&states, &stop, &state);
            *(has_sample ? &shares.of_state[state] : &shares.unsampled) +=
                (double)stop.weight_ns / (double)length_ns;
            stopped_ns = now_ns;
            next_ns = now_ns + 750 * NS_PER_US + unit_random(&seed) % (500 * NS_PER_US);
        }
    }
    return shares;
}

#define SAMPLE(tick_ms, ...)                    \
    sample((const struct phase[]){__VA_ARGS__}, \
           sizeof((struct phase[]){__VA_ARGS__}) / sizeof(struct phase), (tick_ms) * NS_PER_MS)

static void assert_shares(struct shares found, double running, double kernel, double blocked)
{
    assert_float_equal(found.of_state[SAMPLE_RUNNING], running, 0.025);
    assert_float_equal(found.of_state[SAMPLE_KERNEL], kernel, 0.025);
    assert_float_equal(found.of_state[SAMPLE_BLOCKED], blocked, 0.025);
}

static void a_wait_is_blocked_however_short(void **unused)
{
    (void)unused;
    for (int tick_ms = 0; tick_ms <= 16; tick_ms += 16)
        assert_shares(SAMPLE(tick_ms, {300, PLACE_USER, true}, {100, PLACE_WAIT, false, true}),
                      0.75, 0, 0.25);
}

static void the_clock_tells_work_in_the_kernel_from_a_blocked_read(void **unused)
{
    (void)unused;
    for (int tick_ms = 0; tick_ms <= 16; tick_ms += 16)
        assert_shares(SAMPLE(tick_ms, {8000, PLACE_USER, true},
                             {4000, PLACE_SYSTEM_CALL, true, true},
                             {8000, PLACE_SYSTEM_CALL, false, true}),
                      0.4, 0.2, 0.4);
}

static void a_driver_that_cannot_be_seen_into_both_runs_and_waits(void **unused)
{
    (void)unused;
    assert_shares(SAMPLE(10, {4000, PLACE_USER, true}, {4000, PLACE_FOREIGN_CALL, true, true},
                         {12000, PLACE_FOREIGN_CALL, false, true}),
                  0.4, 0, 0.6);
    assert_shares(
        SAMPLE(10, {700, PLACE_FOREIGN_CALL, false, true}, {700, PLACE_WAIT, false, true}), 0, 0,
        1);
}

static void a_tight_loop_runs_and_a_thread_without_a_core_does_not(void **unused)
{
    (void)unused;
    for (int tick_ms = 0; tick_ms <= 16; tick_ms += 16)
        assert_shares(SAMPLE(tick_ms, {10000, PLACE_USER, true, true}), 1, 0, 0);
    struct shares preempted =
        SAMPLE(0, {30000, PLACE_USER, true}, {30000, PLACE_USER, false, true});
    assert_shares(preempted, 0.5, 0, 0);
    assert_float_equal(preempted.unsampled, 0.5, 0.025);
}

static void a_loop_of_waits_that_return_at_once_runs(void **unused)
{
    (void)unused;
    assert_shares(SAMPLE(0, {50000, PLACE_WAIT, true, true}, {50000, PLACE_WAIT, false, true}), 0,
                  0.5, 0.5);
}

static void only_a_thread_that_sleeps_on_is_skipped(void **unused)
{
    (void)unused;
    const uint64_t us = NS_PER_US, ms = NS_PER_MS;
    struct stop_states states = {0};
    enum sample_state state;
    assert_false(stop_states_skip(&states, 0, ms));

    struct thread_stop wait = {PLACE_WAIT, 1, .weight_ns = ms};
    stop_states_add(&states, &wait, &state);
    assert_true(stop_states_skip(&states, 5 * us, ms));
    assert_true(stop_states_skip(&states, 5 * us, 2 * ms));
    assert_false(stop_states_skip(&states, 5 * us, 60 * ms));
    assert_false(stop_states_skip(&states, 6 * us, 3 * ms));
    stop_states_add(&states, &wait, &state);
    assert_false(stop_states_skip(&states, 100 * us, ms));

    stop_states_add(&states, &(struct thread_stop){PLACE_USER, 2, 0, ms, ms}, &state);
    assert_false(stop_states_skip(&states, 0, ms));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wait_is_blocked_however_short),
        cmocka_unit_test(the_clock_tells_work_in_the_kernel_from_a_blocked_read),
        cmocka_unit_test(a_driver_that_cannot_be_seen_into_both_runs_and_waits),
        cmocka_unit_test(a_tight_loop_runs_and_a_thread_without_a_core_does_not),
        cmocka_unit_test(a_loop_of_waits_that_return_at_once_runs),
        cmocka_unit_test(only_a_thread_that_sleeps_on_is_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
