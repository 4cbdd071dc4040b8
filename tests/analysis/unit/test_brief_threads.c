#include "tests/analysis/unit/scene.h"

enum {
    FIRST_ID = 10,
    TID_OFFSET = 1000,
};

/* One frame's worth of a thread, with one draw. */
static void add_part(uint32_t id, uint64_t running_us)
{
    uint64_t ns = running_us * NS_PER_US;
    struct thread_frame_record part = {id, {ns, ns}, ns, .stages[STAGE_DRAW] = {1, ns}};
    synthetic_record(&capture, RECORD_THREAD_FRAME, thread_frame_record_code, &part);
}

static void name_thread(uint32_t id, const char *name)
{
    synthetic_record(&capture, RECORD_THREAD, thread_record_code,
                     &(struct thread_record){id, id + TID_OFFSET, name});
}

/* Returns the next id. */
static uint32_t churn(uint32_t id, int frames, int threads_per_frame)
{
    for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < threads_per_frame; i++, id++) {
            add_part(id, 100);
            name_thread(id, "task");
        }
        FRAMES(1, 10);
    }
    return id;
}

static void thousands_share_a_few_rows_but_never_within_a_frame(void **state)
{
    (void)state;
    BEGIN();
    churn(FIRST_ID, 1000, 3);
    scene_load(WHOLE_CAPTURE);
    assert_in_range(profile.cpu.threads.count, 1, THREADS_WITHOUT_SHARING + 6);

    uint64_t draws = 0;
    ARRAY_FOR_EACH (frame, &profile.frames.all) {
        const struct frame_thread *parts = &profile.frames.threads.items[frame->first_thread];
        for (size_t i = 0; i < frame->thread_count; i++) {
            draws += parts[i].draws;
            for (size_t other = 0; other < i; other++)
                assert_int_not_equal(parts[i].thread, parts[other].thread);
        }
    }
    assert_int_equal(draws, 3000);
    assert_int_equal(profile.frames.sleeps.count, 0);
}

static void one_that_works_gets_a_row_with_its_name(void **state)
{
    (void)state;
    BEGIN();
    uint32_t id = churn(FIRST_ID, THREADS_WITHOUT_SHARING + 50, 1);
    name_thread(id, "late");
    for (int i = 0; i < 10; i++) {
        add_part(id, 9000);
        FRAMES(1, 10);
    }
    scene_load(WHOLE_CAPTURE);
    const struct cpu_thread *last = &profile.cpu.threads.items[profile.cpu.threads.count - 1];
    assert_string_equal(last->name, "late");
    assert_int_equal(last->tid, id + TID_OFFSET);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(thousands_share_a_few_rows_but_never_within_a_frame),
        SCENE_TEST(one_that_works_gets_a_row_with_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
