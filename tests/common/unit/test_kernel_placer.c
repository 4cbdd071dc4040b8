#include "tests/support/unit.h"

#include <stdlib.h>

#include "common/stacks/function_times.h"
#include "common/stacks/kernel_placer.h"
#include "common/stacks/tree_text.h"

static struct stage_rules rules;
static struct call_tree tree;
static struct kernel_placer placer;
static uint32_t root, load, parse, unpack, draw;
static struct sample last_held;
static uint32_t last_node;

static void count(void *context, uint32_t node, const struct sample *sample)
{
    (void)context;
    call_tree_add_time(&tree, node, sample);
    last_held = *sample;
    last_node = node;
}

static uint32_t call(uint32_t caller, const char *name)
{
    return call_tree_child(&tree, caller, call_tree_function(&tree, 0, name, FUNCTION_NAMED),
                           false);
}

static uint32_t add_thread(uint32_t id)
{
    uint32_t index = call_tree_define_thread(&tree, &(struct sampled_thread_record){id, id, "t"});
    return tree.threads.items[index].root;
}

static int start(void **state)
{
    (void)state;
    assert_true(stage_rules_add(&rules, "loading", "load"));
    assert_true(call_tree_init(&tree, &rules, 1000));
    placer = (struct kernel_placer){&tree, count};
    root = add_thread(1);
    load = call(call(root, "main"), "load");
    parse = call(load, "parse");
    unpack = call(load, "unpack");
    draw = call(call(root, "main"), "draw");
    return 0;
}

static int end(void **state)
{
    (void)state;
    kernel_placer_finish(&placer);
    call_tree_finish(&tree);
    stage_rules_finish(&rules);
    return 0;
}

static void add(uint32_t node, struct sample sample)
{
    node = kernel_placer_add(&placer, node, &sample);
    if (node)
        call_tree_add_time(&tree, node, &sample);
}

/* Without a weight, so that only the kernel's time shows. */
static void see(uint32_t node, uint64_t time_us)
{
    add(node, (struct sample){.time_us = time_us, .leaf = 1});
}

static void miss(uint32_t thread_root, uint64_t time_us, uint32_t weight_us)
{
    add(thread_root,
        (struct sample){.time_us = time_us, .weight_us = weight_us, .state = SAMPLE_KERNEL});
}

static void assert_folded(const char *expected)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    kernel_placer_release(&placer, false);
    assert_true(tree_text_write_folded(out, &tree, &(struct tree_filter){0}));
    fclose(out);
    assert_string_equal(text, expected);
    free(text);
}

static void time_without_a_stack_goes_under_what_its_neighbours_share(void **state)
{
    (void)state;
    see(parse, 10);
    miss(root, 20, 1);
    see(parse, 30);
    miss(root, 40, 2);
    miss(root, 50, 4);
    see(unpack, 60);
    miss(root, 70, 8);
    see(draw, 80);
    assert_folded("t;main;load;parse;[kernel, estimated] 1\nt;main;load;[kernel, estimated] 6\n"
                  "t;main;[kernel, estimated] 8\n");
}

static void it_waits_for_the_next_stack_and_then_has_its_rules_stage(void **state)
{
    (void)state;
    see(parse, 10);
    miss(root, 20, 5);
    assert_folded("");
    see(unpack, 30);
    assert_folded("t;main;load;[kernel, estimated] 5\n");
    assert_int_equal(tree.nodes.items[last_node].rule_stage, 1);
    assert_true(last_held.estimated);
}

static void neighbours_are_those_in_time_and_of_the_same_thread(void **state)
{
    (void)state;
    see(parse, 10);
    miss(root, 20, 5);
    see(call(add_thread(2), "other"), 25);
    see(parse, 90);
    see(draw, 80);
    assert_folded("t;main;[kernel, estimated] 5\n");
}

static void between_two_stacks_in_one_api_stage_it_has_that_stage(void **state)
{
    (void)state;
    add(draw, (struct sample){.time_us = 10, .leaf = 1, .stage = STAGE_DRAW});
    miss(root, 20, 5);
    add(draw, (struct sample){.time_us = 30, .leaf = 1, .stage = STAGE_DRAW});
    kernel_placer_release(&placer, false);
    assert_int_equal(last_held.stage, STAGE_DRAW);
    miss(root, 40, 5);
    see(parse, 50);
    kernel_placer_release(&placer, false);
    assert_int_equal(last_held.stage, STAGE_APP);
}

static void without_two_neighbours_that_share_a_function_it_has_no_caller(void **state)
{
    (void)state;
    miss(root, 5, 1);
    see(parse, 10);
    miss(root, 20, 2);
    see(call(root, "fiber"), 30);
    miss(root, 40, 4);
    assert_folded("t;[kernel] 3\n");
    see(call(add_thread(2), "other"), 2000000);
    assert_folded("t;[kernel] 7\n");
}

static void no_time_is_lost_among_many_threads_or_in_a_long_call(void **state)
{
    (void)state;
    for (uint32_t id = 2; id < PLACER_THREADS + 50; id++)
        miss(add_thread(id), 10, 1);
    for (uint32_t i = 0; i < 5000; i++)
        miss(root, 10 + i, 1);
    kernel_placer_release(&placer, true);
    uint64_t us = 0;
    ARRAY_FOR_EACH (node, &tree.nodes)
        us += node->all.running_us;
    assert_int_equal(us, PLACER_THREADS + 48 + 5000);
}

static void it_is_self_time_of_the_function_above_and_its_estimate_is_told_apart(void **state)
{
    (void)state;
    add(parse, (struct sample){.weight_us = 1, .leaf = 1});
    add(parse, (struct sample){.weight_us = 2, .leaf = 1, .state = SAMPLE_KERNEL});
    add(parse,
        (struct sample){.weight_us = 4, .leaf = 1, .state = SAMPLE_KERNEL, .estimated = true});
    assert_folded("t;main;load;parse 1\nt;main;load;parse;[kernel] 2\n"
                  "t;main;load;parse;[kernel, estimated] 4\n");

    struct function_times times;
    assert_true(function_times_init(&times, &tree, &(struct tree_filter){0}));
    const struct function_time *top = &times.rows.items[0];
    assert_string_equal(tree.functions.items[top->function].name, "parse");
    assert_int_equal(top->self.running_us, 7);
    assert_int_equal(top->kernel_us, 6);
    assert_int_equal(top->estimated_us, 4);
    assert_int_equal(times.rows.items[1].self.running_us, 0);
    function_times_finish(&times);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(time_without_a_stack_goes_under_what_its_neighbours_share),
        TEST(it_waits_for_the_next_stack_and_then_has_its_rules_stage),
        TEST(neighbours_are_those_in_time_and_of_the_same_thread),
        TEST(between_two_stacks_in_one_api_stage_it_has_that_stage),
        TEST(without_two_neighbours_that_share_a_function_it_has_no_caller),
        TEST(no_time_is_lost_among_many_threads_or_in_a_long_call),
        TEST(it_is_self_time_of_the_function_above_and_its_estimate_is_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
