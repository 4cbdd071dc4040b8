#include "tests/support/unit.h"

#include <inttypes.h>

#include "cli/export/trace/state_track.h"

static char written_bytes[1024];
static struct text written;

static void *start(FILE *out, const struct trace_process *process)
{
    (void)out, (void)process;
    written = TEXT_IN(written_bytes);
    return &written;
}

static void add_lane(void *file, const struct trace_lane *lane)
{
    (void)file;
    assert_true(lane->is_thread);
}

static void add_slice(void *file, uint32_t lane, const struct trace_slice *slice)
{
    (void)lane;
    text_append(file, "%s %" PRIu64 "-%" PRIu64 "; ", slice->name, slice->start_ns / NS_PER_US,
                slice->end_ns / NS_PER_US);
    if (trace_slice_has_sums(slice))
        text_append(file, "ran %" PRIu32 ", blocked %" PRIu32 "; ", slice->running_us,
                    slice->blocked_us);
}

static void finish(void *file)
{
    (void)file;
}

static const char *laid_out(const struct thread_state *samples, size_t count)
{
    const struct trace_format format = {start, add_lane, add_slice, .finish = finish};
    struct trace_writer writer;
    trace_writer_init(&writer, &format, NULL, NULL);
    struct state_track states = {{&writer, trace_writer_thread(&writer, "thread", 1)}};
    for (size_t i = 0; i < count; i++)
        state_track_add(&states, samples[i]);
    state_track_finish(&states);
    trace_writer_finish(&writer);
    return written_bytes;
}

static const char lock[] = "lock", file[] = "file";

static void like_neighbours_join_in_any_order_but_not_across_a_hole(void **state)
{
    (void)state;
    const struct thread_state samples[] = {
        {1020, 2020},       {0, 1000},          {5000, 6000},       {7000, 8000, lock},
        {6000, 7000, lock}, {8010, 9000, lock}, {9000, 9500, file},
    };
    assert_string_equal(laid_out(samples, COUNT_OF(samples)),
                        "running 0-2020; running 5000-6000; lock 6000-8000; lock 8010-9000; "
                        "file 9000-9500; ");
}

static void a_running_sample_fills_the_time_between_the_waits_before_it(void **state)
{
    (void)state;
    const struct thread_state samples[] = {
        {0, 1000, lock}, {2000, 5000, lock}, {5300, 9000, lock}, {8400, 9400}};
    assert_string_equal(laid_out(samples, COUNT_OF(samples)),
                        "lock 0-1000; running 1700-2000; lock 2000-5000; running 5000-5300; "
                        "lock 5300-9000; running 9000-9400; ");
}

static void many_short_states_become_one_slice_with_their_sums(void **state)
{
    (void)state;
    const struct thread_state samples[] = {{0, 1000, lock},    {1000, 2500},
                                           {2500, 3500, lock}, {3500, 3600, file},
                                           {3600, 9000, lock}, {9000, 9500}};
    assert_string_equal(laid_out(samples, COUNT_OF(samples)),
                        "partly lock 0-3600; ran 1500, blocked 2100; lock 3600-9000; "
                        "running 9000-9500; ");
}

static void a_long_row_stays_on_one_lane(void **state)
{
    (void)state;
    static struct thread_state samples[10000];
    uint64_t seed = 1;
    for (uint64_t i = 0; i < COUNT_OF(samples); i++) {
        uint64_t end_us = (i % 3001 == 3000 ? 0 : i * 1000) + 5000 + unit_random(&seed) % 5000;
        samples[i] = (struct thread_state){end_us - unit_random(&seed) % 5000, end_us,
                                           i / 300 % 2 || i % 3 == 0 ? lock : NULL};
    }
    assert_true(laid_out(samples, COUNT_OF(samples))[0] != '\0');
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(like_neighbours_join_in_any_order_but_not_across_a_hole),
        cmocka_unit_test(a_running_sample_fills_the_time_between_the_waits_before_it),
        cmocka_unit_test(many_short_states_become_one_slice_with_their_sums),
        cmocka_unit_test(a_long_row_stays_on_one_lane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
