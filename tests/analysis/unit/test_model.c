#include <stdlib.h>

#include "analysis/model/rule_times.h"
#include "tests/analysis/unit/scene.h"

static void rule_times_add_up_in_any_order_and_split_within_a_bucket(void **state)
{
    (void)state;
    struct rule_times times = {0};
    for (uint64_t i = 0; i < 30; i++) {
        uint64_t tenth = i * 7 % 30;
        rule_times_add(&times, 5, 1 + tenth % 2,
                       &(struct sample){.weight_us = 1000 * (tenth + 1), (tenth + 1) * 100000});
    }
    assert_int_equal(rule_times_ns(&times, 5, 1, &TIME_RANGE(0, UINT64_MAX)), 225 * NS_PER_MS);
    assert_int_equal(rule_times_ns(&times, 5, 2, &TIME_RANGE(150 * NS_PER_MS, 400 * NS_PER_MS)),
                     5 * NS_PER_MS);
    assert_int_equal(rule_times_ns(&times, 6, 1, &TIME_RANGE(0, UINT64_MAX)), 0);
    rule_times_finish(&times);
}

static void each_of_thousands_of_stacks_keeps_its_own_time(void **state)
{
    (void)state;
    enum {
        STACKS = 3000
    };
    BEGIN(.sampled = true);
    for (int i = 0; i < 2 * STACKS; i++) {
        char path[32];
        snprintf(path, sizeof path, "main;%d", 1 + i % STACKS);
        FRAMES(1, 4, {{.activities = {{STACK(path), (1 + i % STACKS) / 1e3, true}}}});
    }
    scene_load(WHOLE_CAPTURE);
    const struct call_tree *tree = samples_tree(profile.samples);
    assert_int_equal(tree->nodes.count, 3 + STACKS);
    for (uint32_t i = 3; i < tree->nodes.count; i++)
        assert_int_equal(tree->nodes.items[i].all.blocked_us,
                         2 * strtol(call_tree_function_of(tree, i)->name, NULL, 10));
}

static void a_sleep_that_crosses_both_ends_of_the_range_counts_as_app(void **state)
{
    (void)state;
    struct thread_frame_record awake = {
        9, {10 * NS_PER_MS}, .stages[STAGE_DRAW] = {1, 10 * NS_PER_MS}};
    BEGIN();
    for (int i = 0; i < 2; i++) {
        synthetic_record(&capture, RECORD_THREAD_FRAME, thread_frame_record_code, &awake);
        FRAMES(100, 10);
    }
    scene_load((struct profile_options){205 * NS_PER_MS, 605 * NS_PER_MS});
    const struct spread *app_ms = &profile.cpu.threads.items[1].frame_ms[STAGE_APP];
    assert_int_equal(app_ms->count, 40);
    assert_near(spread_mean(app_ms), 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rule_times_add_up_in_any_order_and_split_within_a_bucket),
        SCENE_TEST(each_of_thousands_of_stacks_keeps_its_own_time),
        SCENE_TEST(a_sleep_that_crosses_both_ends_of_the_range_counts_as_app),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
