/* Which GPU spans --flight joins, and that the GPU's busy time stays. */
#include "runtime/gpu/span_joiner.h"
#include "tests/support/unit.h"

enum {
    OWN = 1,
    JOINED
};

static struct gpu_spans_record work;

static void add(uint64_t start_us, uint64_t duration_us)
{
    work.spans[work.span_count++] =
        (struct gpu_span){OWN, GPU_SPAN_TRANSFER, start_us * NS_PER_US, duration_us * NS_PER_US};
}

static void assert_span(uint32_t index, uint32_t label, uint64_t start_us, uint64_t duration_us)
{
    assert_int_equal(work.spans[index].label, label);
    assert_int_equal(work.spans[index].start_ns, start_us * NS_PER_US);
    assert_int_equal(work.spans[index].duration_ns, duration_us * NS_PER_US);
}

static int clear(void **state)
{
    (void)state;
    work.span_count = 0;
    return 0;
}

static void long_and_lone_spans_keep_their_names(void **state)
{
    (void)state;
    add(0, 100);
    add(100, 3000);
    for (int i = 0; i < 100; i++)
        add(3100 + 50 * i, 50);
    add(8100, 1000);
    span_joiner_join(&work, JOINED);
    assert_int_equal(work.span_count, 4);
    assert_span(0, OWN, 0, 100);
    assert_span(1, OWN, 100, 3000);
    assert_span(2, JOINED, 3100, 5000);
    assert_span(3, OWN, 8100, 1000);
}

static void idle_time_and_overlaps_are_not_counted(void **state)
{
    (void)state;
    add(0, 400);
    add(100, 100);
    add(300, 200);
    add(800, 100);
    add(1200, 100);
    add(1300, 100);
    span_joiner_join(&work, JOINED);
    assert_int_equal(work.span_count, 2);
    assert_span(0, JOINED, 300, 600);
    assert_span(1, JOINED, 1200, 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(long_and_lone_spans_keep_their_names, clear),
        cmocka_unit_test_setup(idle_time_and_overlaps_are_not_counted, clear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
