/* Which calls of under a millisecond reach the capture. The test plays the ticker. */
#include "runtime/calls/call_timer.h"
#include "runtime/calls/command.h"
#include "runtime/calls/thread_snapshot.h"
#include "runtime/process/record_queue.h"
#include "runtime/recorder/short_calls.h"
#include "tests/support/unit.h"

enum {
    DRAW = COMMAND_FIRST_VULKAN,
    POLL,
    WAIT,
    SUBMIT,
    COMMAND_END,
};

static const struct command commands[] = {
    {"draw", NULL, STAGE_DRAW},
    {"poll", NULL, STAGE_WAIT, .polls = true},
    {"wait", NULL, STAGE_WAIT},
    {"submit", NULL, STAGE_SUBMIT},
};

static struct thread_recorded recorded = {.announced = true};
static struct thread thread = {.recorded = &recorded};
static struct {
    uint64_t count[COMMAND_END], longest_us[COMMAND_END];
    uint64_t left_out;
} seen;

static void read_records(const uint8_t *bytes, size_t size)
{
    struct codec all = {(uint8_t *)bytes, (uint8_t *)bytes + size};
    while (all.position < all.end) {
        uint64_t kind = 0, length = 0;
        codec_u64(&all, &kind);
        codec_u64(&all, &length);
        struct codec fields = {all.position, all.position + length};
        all.position += length;
        if (kind != RECORD_SHORT_CALLS)
            continue;
        struct short_calls_record batch;
        short_calls_record_code(&fields, &batch);
        assert_false(fields.failed);
        seen.left_out += batch.left_out;
        for (const struct short_call *call = batch.calls; call < batch.calls + batch.count;
             call++) {
            seen.count[call->command]++;
            seen.longest_us[call->command] = MAX(seen.longest_us[call->command], call->duration_us);
        }
    }
}

static void call(uint32_t command, uint64_t us)
{
    uint64_t start_ticks = atomic_load(&thread.since_ticks);
    call_timer_stop_long(&thread, command, start_ticks + clock_ns_to_ticks(us * NS_PER_US));
}

static void end_batch(void)
{
    seen = (__typeof__(seen)){0};
    short_calls_flush(&thread);
    record_queue_drain(read_records);
}

static void waits_and_submits_are_listed_however_brief_and_other_calls_if_long(void **state)
{
    (void)state;
    for (uint32_t command = DRAW; command < COMMAND_END; command++) {
        call(command, 2);
        call(command, 300);
        call(command, 1500);
    }
    end_batch();
    assert_int_equal(seen.count[DRAW], 1);
    assert_int_equal(seen.count[POLL], 1);
    assert_int_equal(seen.count[WAIT], 2);
    assert_int_equal(seen.count[SUBMIT], 2);
    assert_in_range(seen.longest_us[WAIT], 299, 300);
    assert_int_equal(seen.left_out, 0);
    assert_int_equal(thread.slow_calls_written, 4);
}

static void long_draws_do_not_displace_submits(void **state)
{
    (void)state;
    for (int i = 0; i < 400; i++) {
        call(DRAW, i % 40 ? 100 : 900);
        call(SUBMIT, 3);
        short_calls_collect(&thread, 0);
    }
    end_batch();
    assert_int_equal(seen.count[SUBMIT], 400);
    assert_int_equal(seen.count[DRAW], 10);
    assert_int_equal(seen.left_out, 390);
}

static void a_loop_of_waits_is_counted_and_does_not_hide_one_that_blocks(void **state)
{
    (void)state;
    for (int round = 0; round < 20; round++) {
        for (int i = 0; i < 5000; i++)
            call(WAIT, 1);
        call(WAIT, 400);
        short_calls_collect(&thread, 0);
    }
    end_batch();
    assert_int_equal(seen.count[WAIT], 20);
    assert_int_equal(seen.left_out, 20 * 5000);

    call(WAIT, 1);
    end_batch();
    assert_int_equal(seen.count[WAIT], 1);
    assert_int_equal(seen.left_out, 0);
}

int main(void)
{
    clock_init();
    command_register(API_VULKAN, commands, COUNT_OF(commands));
    thread.slow_call_ticks = clock_ns_to_ticks(NS_PER_MS);
    thread.short_call_ticks = clock_ns_to_ticks(SHORT_CALL_MIN_US * NS_PER_US);
    thread.since_ticks = clock_ticks();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waits_and_submits_are_listed_however_brief_and_other_calls_if_long),
        cmocka_unit_test(long_draws_do_not_displace_submits),
        cmocka_unit_test(a_loop_of_waits_is_counted_and_does_not_hide_one_that_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
