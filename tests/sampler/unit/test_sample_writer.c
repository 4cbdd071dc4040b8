/* The writer forgets its call tree now and then, and must then hold no node of it. */
#include "common/os/clock.h"
#include "sampler/output/sample_writer.h"
#include "tests/support/unit.h"

static unsigned stall_lines;

static bool send(uint32_t kind, record_coder *coder, const void *record)
{
    (void)kind, (void)coder, (void)record;
    return true;
}

static void count_line(const char *format, ...)
{
    (void)format;
    stall_lines++;
}

/* Frame 1 has lasted since the first second. */
static uint64_t frames_at(uint64_t time_ns, uint64_t *frame_start_ns)
{
    *frame_start_ns = time_ns < NS_PER_S ? 0 : NS_PER_S;
    return time_ns >= NS_PER_S;
}

static os_thread_id presenting_thread(void)
{
    return 1;
}

static bool never(void)
{
    return false;
}

static void a_stall_sample_that_was_held_back_is_logged_before_the_tree_goes(void **state)
{
    (void)state;
    static struct settings settings;
    static struct sample_writer writer;
    static const struct stage_rules no_rules;
    struct sample_queue queue;
    settings_init(&settings);
    uint64_t now_ns = os_monotonic_ns();
    struct sampler_host host = {.settings = &settings,
                                .origin_ns = now_ns - 2 * NS_PER_S,
                                .send = send,
                                .log_line = count_line,
                                .frames_at = frames_at,
                                .presenting_thread = presenting_thread,
                                .wants_new_numbers = never};
    writer.forgot_ns = -FORGET_INTERVAL_NS;
    assert_true(sample_queue_init(&queue) && sample_writer_init(&writer, &host, &queue, &no_rules));

    /* Without a stack, it waits for the samples around it. */
    struct raw_sample kernel = {{1, 1, "video", true}, now_ns, 5 * NS_PER_MS, SAMPLE_KERNEL};
    sample_queue_add(&queue, &kernel, &(struct stack_frame){0});
    assert_true(sample_writer_round(&writer, false));
    assert_int_equal(stall_lines, 1);
    assert_int_equal(writer.stall_log.us_by_stack.count, 0);
    sample_writer_finish(&writer);
    sample_queue_finish(&queue);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stall_sample_that_was_held_back_is_logged_before_the_tree_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
