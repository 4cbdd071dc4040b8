/* One line for each stall, about the thread that its frame waited for. */
#include <string.h>

#include "common/util/text.h"
#include "sampler/output/stall_log.h"
#include "tests/support/unit.h"

enum {
    VIDEO = 1, /* it presents */
    GUEST,
    AUDIO,
    RECORDER,
    STALLED_FRAME = 21,
    STALL_MS = 400,
};

static const struct stage_rules no_rules;
static struct call_tree tree;
static struct frame_starts frames;
static struct stall_log stall_log;
static uint64_t now_ns;
static char logged[4096];
static struct text lines;

PRINTF_LIKE(1, 2) static void keep_line(const char *format, ...)
{
    TEXT_APPEND_ARGUMENTS(&lines, format);
    text_append(&lines, "\n");
}

static os_thread_id presenting_thread(void)
{
    return VIDEO;
}

static struct stall_source source_now(void)
{
    static const struct sampler_host host = {.log_line = keep_line,
                                             .presenting_thread = presenting_thread};
    return (struct stall_source){&tree, &frames, &host, now_ns};
}

static void pass_time(uint64_t ms)
{
    now_ns += ms * NS_PER_MS;
    struct stall_source source = source_now();
    stall_log_advance(&stall_log, &source);
}

static void end_frames(size_t count, uint64_t ms)
{
    for (size_t i = 0; i < count; i++) {
        frames.starts_ns[++frames.newest] = now_ns + ms * NS_PER_MS;
        pass_time(ms);
    }
}

static int set_up(void **state)
{
    (void)state;
    static const char *const names[] = {"video", "guest", "audio", "recorder"};
    assert_true(call_tree_init(&tree, &no_rules, 1000));
    for (uint32_t id = VIDEO; id <= RECORDER; id++) {
        struct sampled_thread_record thread = {
            .id = id, .tid = id, .name = names[id - 1], .calls_api = id == VIDEO || id == RECORDER};
        call_tree_define_thread(&tree, &thread);
    }
    frames = (struct frame_starts){50 * NS_PER_MS};
    stall_log = (struct stall_log){0};
    now_ns = 0;
    lines = TEXT_IN(logged);
    end_frames(STALLED_FRAME, 16);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    stall_log_finish(&stall_log);
    call_tree_finish(&tree);
    return 0;
}

/* In the open frame, under `main`. A leaf of libc is a wait. */
static void add(uint32_t thread, const char *function, const char *leaf, uint32_t ms)
{
    bool waits = strstr(leaf, "pthread") || strcmp(leaf, "read") == 0;
    uint32_t game = call_tree_module(&tree, "/game", "");
    uint32_t modules[] = {game, game, waits ? call_tree_module(&tree, "/lib/libc.so.6", "") : game};
    const char *names[] = {"main", function, leaf};
    uint32_t node = tree.threads.items[call_tree_find_thread(&tree, thread)].root;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        node = call_tree_child(
            &tree, node, call_tree_function(&tree, modules[i], names[i], FUNCTION_NAMED), false);
    stall_log_add(&stall_log, node,
                  &(struct sample){thread, ms * 1000, .frame = frames.newest,
                                   .state = waits ? SAMPLE_BLOCKED : SAMPLE_RUNNING});
}

static void expect_after_stall(const char *text)
{
    end_frames(1, 50 + STALL_MS);
    end_frames(200, 16);
    assert_string_equal(logged, text);
}

static void a_presenter_that_works_is_named_beside_any_other(void **state)
{
    (void)state;
    add(VIDEO, "load", "decode", 300);
    add(VIDEO, "load", "read", 100);
    add(GUEST, "emulate", "step", STALL_MS);
    add(AUDIO, "mix", "pthread_cond_wait", STALL_MS);
    expect_after_stall("stall: video, frame 21, 450 ms: 75% decode < load < main | 25% blocked in "
                       "read < load\n");
}

static void scattered_work_is_named_by_its_caller(void **state)
{
    (void)state;
    for (char leaf[] = "a"; *leaf < 'k'; ++*leaf)
        add(VIDEO, "compile", leaf, STALL_MS / 10);
    expect_after_stall("stall: video, frame 21, 450 ms: 100% compile < main\n");
}

static void a_wait_for_a_thread_leads_to_the_only_one_that_works(void **state)
{
    (void)state;
    add(VIDEO, "next_frame", "pthread_cond_wait", STALL_MS);
    add(GUEST, "emulate", "recompile", STALL_MS);
    add(AUDIO, "mix", "resample", 20);
    expect_after_stall(
        "stall: guest (video seems to wait for it), frame 21, 450 ms: 100% recompile "
        "< emulate < main\n");
}

static void of_two_that_work_neither_is_blamed(void **state)
{
    (void)state;
    add(VIDEO, "next_frame", "pthread_cond_wait", STALL_MS);
    add(GUEST, "emulate", "recompile", STALL_MS);
    add(AUDIO, "mix", "resample", STALL_MS);
    expect_after_stall(
        "stall: video, frame 21, 450 ms: 100% blocked in pthread_cond_wait < next_frame < main\n");
}

static void a_thread_that_draws_comes_before_one_that_does_not(void **state)
{
    (void)state;
    add(VIDEO, "next_frame", "pthread_cond_wait", STALL_MS);
    add(GUEST, "emulate", "step", STALL_MS);
    add(RECORDER, "record", "hash", 300);
    expect_after_stall(
        "stall: recorder (video seems to wait for it), frame 21, 450 ms: 100% hash < "
        "record < main\n");
}

static void a_wait_for_a_file_blames_no_thread(void **state)
{
    (void)state;
    add(VIDEO, "load", "read", STALL_MS);
    add(GUEST, "emulate", "step", STALL_MS);
    expect_after_stall("stall: video, frame 21, 450 ms: 100% blocked in read < load < main\n");
}

static void a_lock_leads_to_its_owner(void **state)
{
    (void)state;
    add(VIDEO, "look_up", "pthread_mutex_lock", STALL_MS);
    add(GUEST, "emulate", "step", STALL_MS);
    add(AUDIO, "stream", "read", STALL_MS);
    stall_log_add_lock(&stall_log, STALLED_FRAME, VIDEO, AUDIO);
    expect_after_stall(
        "stall: audio (holds a lock that video needs), frame 21, 450 ms: 100% blocked "
        "in read < stream < main\n");
}

static void a_hang_gets_one_line_while_it_lasts(void **state)
{
    (void)state;
    for (int second = 0; second < 5; second++) {
        add(VIDEO, "load", "read", 1000);
        pass_time(1000);
    }
    expect_after_stall(
        "stall: video, frame 21, 2000 ms so far: 100% blocked in read < load < main\n");
}

static void steadily_slow_frames_and_the_exit_are_no_stalls(void **state)
{
    (void)state;
    for (int frame = 0; frame < 60; frame++) {
        add(VIDEO, "draw", "sort", 50);
        end_frames(1, 100);
    }
    add(VIDEO, "quit", "save", 900);
    pass_time(950);
    struct stall_source source = source_now();
    stall_log_flush(&stall_log, &source, true);
    assert_string_equal(logged, "");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_presenter_that_works_is_named_beside_any_other),
        TEST(scattered_work_is_named_by_its_caller),
        TEST(a_wait_for_a_thread_leads_to_the_only_one_that_works),
        TEST(of_two_that_work_neither_is_blamed),
        TEST(a_thread_that_draws_comes_before_one_that_does_not),
        TEST(a_wait_for_a_file_blames_no_thread),
        TEST(a_lock_leads_to_its_owner),
        TEST(a_hang_gets_one_line_while_it_lasts),
        TEST(steadily_slow_frames_and_the_exit_are_no_stalls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
