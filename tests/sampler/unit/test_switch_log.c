/* Context switches become intervals, from a kernel that is played here. */
#include "tests/support/unit.h"

#include <string.h>

#include "common/capture/encode.h"
#include "common/capture/reader.h"
#include "sampler/collect/linux/switch_ring.h"
#include "sampler/collect/switch_log.h"

#define ORIGIN_NS (7 * NS_PER_S)

enum {
    MAX_INTERVALS = 1000,
    RING_WORDS = 64,
};

static struct switch_log switches;
static struct core_interval intervals[MAX_INTERVALS];
static uint64_t starts_us[MAX_INTERVALS];
static size_t count;

static bool receive(uint32_t kind, record_coder *coder, const void *record)
{
    static uint8_t bytes[CAPTURE_MAX_RECORD_SIZE];
    struct codec writer = {bytes, bytes + sizeof bytes, .writing = true};
    coder(&writer, (void *)record);
    struct switches_record batch;
    assert_true(record_decode(&(struct record){kind, .fields = {bytes, writer.position}},
                              switches_record_code, &batch));
    for (uint32_t i = 0; i < batch.count; i++, count++) {
        assert_true(count < MAX_INTERVALS);
        intervals[count] = batch.intervals[i];
        starts_us[count] = batch.start_us;
        batch.start_us += batch.intervals[i].duration_us;
    }
    return true;
}

static void add(enum switch_kind kind, uint64_t time_us)
{
    switch_log_add(&switches, (struct context_switch){kind, ORIGIN_NS + time_us * NS_PER_US});
}

static void send_at(uint64_t time_us)
{
    switch_log_send(&switches, ORIGIN_NS + time_us * NS_PER_US);
}

static int start(void **state)
{
    (void)state;
    static const struct sampler_host host = {.origin_ns = ORIGIN_NS, .send = receive};
    switch_log_finish(&switches);
    switches = (struct switch_log){&host, 1, 300};
    count = 0;
    add(SWITCH_GAP, 100);
    return 0;
}

static void assert_interval(size_t index, enum core_state state, uint64_t start_us, uint64_t end_us)
{
    assert_true(index < count);
    assert_int_equal(intervals[index].state, state);
    assert_int_equal(starts_us[index], start_us);
    assert_int_equal(intervals[index].duration_us, end_us - start_us);
}

static void each_break_is_listed_and_a_long_one_goes_on_in_the_next_batch(void **state)
{
    (void)state;
    add(SWITCH_OUT_PREEMPTED, 150);
    add(SWITCH_IN, 153);
    add(SWITCH_OUT_BLOCKED, 400);
    send_at(1000);
    add(SWITCH_IN, 1200);
    add(SWITCH_EXIT, 1300);
    send_at(2000);
    assert_int_equal(count, 6);
    assert_interval(0, CORE_RUNNING, 100, 150);
    assert_interval(1, CORE_PREEMPTED, 150, 153);
    assert_interval(2, CORE_RUNNING, 153, 400);
    assert_interval(3, CORE_BLOCKED, 400, 1000);
    assert_interval(4, CORE_BLOCKED, 1000, 1200);
    assert_interval(5, CORE_RUNNING, 1200, 1300);
}

static void time_that_is_not_known_is_not_covered(void **state)
{
    (void)state;
    send_at(200);
    add(SWITCH_IN, 300);
    add(SWITCH_OUT_BLOCKED, 400);
    add(SWITCH_IN, 500);
    add(SWITCH_GAP, 900);
    send_at(1000);
    add(SWITCH_IN, 1100);
    send_at(1200);
    send_at(UINT64_C(1) << 33);
    assert_int_equal(count, 3);
    assert_interval(0, CORE_RUNNING, 300, 400);
    assert_interval(1, CORE_BLOCKED, 400, 500);
    assert_interval(2, CORE_RUNNING, 1100, 1200);
}

static void of_many_breaks_the_longest_are_listed_and_no_time_is_lost(void **state)
{
    (void)state;
    uint64_t seed = 1, time_us = 100, truth_us[CORE_STATE_COUNT] = {0};
    for (int i = 0; i < 20000; i++) {
        bool blocks = unit_random(&seed) % 3;
        uint64_t break_us = i % 100 == 50 ? 5000 : 1 + unit_random(&seed) % 200;
        add(blocks ? SWITCH_OUT_BLOCKED : SWITCH_OUT_PREEMPTED, time_us += 7);
        add(SWITCH_IN, time_us += break_us);
        truth_us[blocks ? CORE_BLOCKED : CORE_PREEMPTED] += break_us;
    }
    send_at(time_us);

    uint64_t listed_us[CORE_STATE_COUNT] = {0}, long_breaks = 0, end_us = 100;
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(starts_us[i], end_us);
        end_us += intervals[i].duration_us;
        listed_us[intervals[i].state] += intervals[i].duration_us;
        listed_us[CORE_BLOCKED] += intervals[i].blocked_us;
        listed_us[CORE_PREEMPTED] += intervals[i].preempted_us;
        long_breaks += intervals[i].state != CORE_MIXED && intervals[i].duration_us == 5000;
    }
    assert_true(count <= 2 * switches.max_breaks + 2);
    assert_int_equal(end_us, time_us);
    assert_int_equal(long_breaks, 200);
    assert_int_equal(listed_us[CORE_BLOCKED], truth_us[CORE_BLOCKED]);
    assert_int_equal(listed_us[CORE_PREEMPTED], truth_us[CORE_PREEMPTED]);
}

static uint64_t words[RING_WORDS];
static ring_position head, tail;

/* Like the kernel, it drops what does not fit. */
static void write_switch(uint16_t flags, uint64_t time_ns)
{
    struct perf_event_header header = {PERF_RECORD_SWITCH, flags, 16};
    if (head - tail + header.size >= sizeof words)
        return;
    memcpy(&words[head / 8 % RING_WORDS], &header, sizeof header);
    words[(head / 8 + 1) % RING_WORDS] = time_ns;
    head += header.size;
}

static void a_ring_that_has_been_full_ends_in_a_gap(void **state)
{
    (void)state;
    static struct perf_event_mmap_page control;
    head = tail = 8; /* so that records wrap around the end */
    struct switch_ring ring = {{&control, &head, &tail, (uint8_t *)words, sizeof words, head}};
    struct context_switch change;
    for (uint64_t i = 0; i < RING_WORDS; i++) {
        write_switch(PERF_RECORD_MISC_SWITCH_OUT | PERF_RECORD_MISC_SWITCH_OUT_PREEMPT, i);
        assert_true(switch_ring_next(&ring, &change));
        assert_int_equal(change.kind, SWITCH_OUT_PREEMPTED);
        assert_int_equal(change.time_ns, i);
        assert_false(switch_ring_next(&ring, &change));
    }

    for (uint64_t i = 0; i < RING_WORDS; i++)
        write_switch(i % 2 ? PERF_RECORD_MISC_SWITCH_OUT : 0, i);
    for (uint64_t i = 0; i < RING_WORDS / 2 - 1; i++) {
        assert_true(switch_ring_next(&ring, &change));
        assert_int_equal(change.kind, i % 2 ? SWITCH_OUT_BLOCKED : SWITCH_IN);
    }
    assert_true(switch_ring_next(&ring, &change));
    assert_int_equal(change.kind, SWITCH_GAP);
    assert_false(switch_ring_next(&ring, &change));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(each_break_is_listed_and_a_long_one_goes_on_in_the_next_batch,
                               start),
        cmocka_unit_test_setup(time_that_is_not_known_is_not_covered, start),
        cmocka_unit_test_setup(of_many_breaks_the_longest_are_listed_and_no_time_is_lost, start),
        cmocka_unit_test(a_ring_that_has_been_full_ends_in_a_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
