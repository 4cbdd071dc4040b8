/* The time that blocked stacks get when the sampler looks far less often than a thread waits. */
#include <stdlib.h>

#include "sampler/collect/inferred_waits.h"
#include "sampler/collect/timed_waits.h"
#include "tests/support/unit.h"

/* In each cycle the thread works, waits briefly, works and waits long. */
enum {
    BRIEF_START_US = 3000,
    BRIEF_END_US = 4500,
    LONG_START_US = 9000,
    CYCLE_US = 17000,
    CYCLES = 2000,
};

enum place {
    WORKING,
    BRIEF_WAIT,
    LONG_WAIT
};

static struct sample_queue queue;
static const struct wait_output output = {&queue, &(struct thread_identity){1}};
static uint64_t sums_ns[LONG_WAIT + 1], estimated_ns;

static enum place place_at(uint64_t us)
{
    us %= CYCLE_US;
    if (us >= LONG_START_US)
        return LONG_WAIT;
    return us >= BRIEF_START_US && us < BRIEF_END_US ? BRIEF_WAIT : WORKING;
}

/* A sample's stage stands for its stack. */
static void begin_wait(struct open_wait *open, uint64_t now_us, uint64_t start_ns)
{
    struct raw_sample sample = {.stage = (uint8_t)place_at(now_us), .depth = 1};
    open_wait_begin(open, &sample, &(struct stack_frame){0}, start_ns);
}

static void sum_samples(void)
{
    struct sample_batch batch = sample_queue_take(&queue);
    const struct stack_frame *frames;
    for (const struct raw_sample *sample; (sample = sample_batch_next(&batch, &frames));) {
        sums_ns[sample->stage] += sample->weight_ns;
        estimated_ns += sample->estimated ? sample->weight_ns : 0;
    }
}

static void look_with_switches(struct timed_waits *waits, struct open_wait *open, uint64_t from_us,
                               uint64_t now_us)
{
    for (uint64_t us = from_us + 1; us <= now_us; us++) {
        if (place_at(us) != place_at(us - 1))
            timed_waits_add(waits, (struct context_switch){
                                       place_at(us) ? SWITCH_OUT_BLOCKED : SWITCH_IN, us * 1000});
    }
    if (waits->ended.count)
        timed_waits_send(waits, open, output, 0, NS_PER_MS);
    if (place_at(now_us) && !open->is_open)
        begin_wait(open, now_us, waits->last.time_ns);
}

static void look_without(struct inferred_waits *waits, struct open_wait *open, uint64_t from_us,
                         uint64_t now_us)
{
    struct thread_look look = {from_us * 1000, now_us * 1000, .is_blocked = place_at(now_us)};
    for (uint64_t us = from_us; us < now_us; us++) {
        look.ran_ns += place_at(us) ? 0 : 1000;
        look.runs += place_at(us) && !place_at(us + 1);
    }
    if (open->is_open && look.runs == 0) {
        inferred_waits_continue(waits, open, output);
        return;
    }
    uint64_t start_ns = inferred_waits_add(waits, open, output, &look);
    if (look.is_blocked)
        begin_wait(open, now_us, start_ns);
}

static void check(bool has_switches, uint64_t round_us, double brief_error, double long_error)
{
    struct timed_waits timed = {.last.kind = SWITCH_GAP};
    struct inferred_waits inferred = {0};
    struct open_wait open = {0};
    unsigned short seed[3] = {1, 2, 3};
    assert_true(sample_queue_init(&queue));
    sums_ns[BRIEF_WAIT] = sums_ns[LONG_WAIT] = estimated_ns = 0;
    for (uint64_t us = 0, next_us; us < (uint64_t)CYCLES * CYCLE_US; us = next_us) {
        next_us = us + round_us * 3 / 4 + (uint64_t)nrand48(seed) % (round_us / 2);
        if (has_switches)
            look_with_switches(&timed, &open, us, next_us);
        else
            look_without(&inferred, &open, us, next_us);
        sum_samples();
    }
    double brief_us = BRIEF_END_US - BRIEF_START_US, long_us = CYCLE_US - LONG_START_US;
    assert_float_equal((double)sums_ns[BRIEF_WAIT] / 1000 / CYCLES / brief_us, 1, brief_error);
    assert_float_equal((double)sums_ns[LONG_WAIT] / 1000 / CYCLES / long_us, 1, long_error);
    assert_true(estimated_ns > 0);
    timed_waits_finish(&timed);
    open_wait_finish(&open);
    sample_queue_finish(&queue);
}

static void with_switches_each_wait_has_its_own_time(void **state)
{
    (void)state;
    check(true, 6000, 0.01, 0.01);
    check(true, 33000, 0.02, 0.01);
}

static void without_them_the_looks_share_it_fairly(void **state)
{
    (void)state;
    check(false, 4000, 0.15, 0.03);
    check(false, 33000, 0.25, 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_switches_each_wait_has_its_own_time),
        cmocka_unit_test(without_them_the_looks_share_it_fairly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
