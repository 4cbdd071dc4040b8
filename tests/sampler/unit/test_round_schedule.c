/* How often the collector wakes, and when --flight samples at the full rate. */
#include "sampler/collect/round_schedule.h"
#include "tests/support/unit.h"

struct rounds {
    unsigned count;
    uint64_t burst_ns, first_burst_ns;
};

/* A minute of frames. From the 100th on, one in `every` takes `long_ms`. */
static struct rounds play(bool is_flight, uint64_t frame_us, uint64_t every, uint64_t long_ms)
{
    struct round_schedule schedule;
    struct rounds rounds = {0};
    struct frame_position position = {1, NS_PER_S};
    round_schedule_init(&schedule, NS_PER_MS, is_flight, SOURCE_PERF);
    for (uint64_t now_ns = NS_PER_S; now_ns < 61 * NS_PER_S; rounds.count++) {
        for (;;) {
            bool is_long = position.frame >= 100 && (position.frame - 100) % every == 0;
            uint64_t ns = is_long ? long_ms * NS_PER_MS : frame_us * NS_PER_US;
            if (position.start_ns + ns > now_ns)
                break;
            position = (struct frame_position){position.frame + 1, position.start_ns + ns};
        }
        struct round_plan plan = round_schedule_begin(&schedule, now_ns, position);
        assert_int_equal(plan.period_ns, (plan.is_slow ? 10 : 1) * NS_PER_MS);
        uint64_t next_ns = round_schedule_end(&schedule, false);
        /* A ring holds 15 samples. */
        assert_in_range(next_ns - now_ns, 1, 10 * plan.period_ns);
        if (plan.begins_burst && !rounds.first_burst_ns)
            rounds.first_burst_ns = now_ns - position.start_ns;
        rounds.burst_ns += plan.is_slow ? 0 : next_ns - now_ns;
        now_ns = next_ns;
    }
    return rounds;
}

static void a_round_takes_several_samples(void **state)
{
    (void)state;
    assert_in_range(play(false, 16667, UINT64_MAX, 17).count / 60, 160, 175);
}

static void even_frames_at_any_rate_get_no_burst_and_few_rounds(void **state)
{
    (void)state;
    for (uint64_t frame_ms = 1; frame_ms <= 100; frame_ms += 3) {
        struct rounds rounds = play(true, frame_ms * 1000, UINT64_MAX, frame_ms);
        assert_int_equal(rounds.burst_ns, 0);
        assert_in_range(rounds.count / 60, 14, 31);
    }
}

static void a_late_frame_gets_a_burst_while_it_lasts(void **state)
{
    (void)state;
    struct rounds rounds = play(true, 16667, UINT64_MAX, 150);
    assert_in_range(rounds.first_burst_ns / NS_PER_MS, 25, 60);
    assert_in_range((rounds.first_burst_ns + rounds.burst_ns) / NS_PER_MS, 150, 158);
}

static void bursts_are_bounded_in_a_freeze_and_in_endless_stutter(void **state)
{
    (void)state;
    assert_in_range(play(true, 16667, UINT64_MAX, 30000).burst_ns / NS_PER_MS, 200, 208);
    assert_in_range(play(true, 16667, 20, 150).burst_ns / NS_PER_MS, 2000, 2000 + 60000 / 50 + 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_takes_several_samples),
        cmocka_unit_test(even_frames_at_any_rate_get_no_burst_and_few_rounds),
        cmocka_unit_test(a_late_frame_gets_a_burst_while_it_lasts),
        cmocka_unit_test(bursts_are_bounded_in_a_freeze_and_in_endless_stutter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
