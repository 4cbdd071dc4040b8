#include "tests/support/unit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/stacks/function_times.h"
#include "common/stacks/stack_decoder.h"
#include "common/stacks/tree_text.h"
#include "common/symbols/debug_symbols.h"
#include "common/symbols/function_name.h"
#include "common/symbols/linux/elf_file.h"
#include "common/symbols/linux/symbol_table.h"

static const struct stage_rules no_rules;
static struct call_tree tree;
static struct stack_decoder decoder;

/* Function, location and, for the first three, call N all belong together. */
static void define(const char *const *names, uint32_t count)
{
    struct locations_record locations = {1, count};
    struct calls_record calls = {1, 3, {{0, 1}, {1, 2}, {2, 2}}};
    assert_true(stack_decoder_add_module(&decoder, &(struct module_record){1, "/bin/game", ""}));
    for (uint32_t id = 1; id <= count; id++) {
        assert_true(stack_decoder_add_function(
            &decoder, &(struct function_record){id, 1, id << 8, names[id - 1]}));
        locations.locations[id - 1] = (struct sample_location){id, 4};
    }
    assert_true(stack_decoder_add_locations(&decoder, &locations));
    assert_true(stack_decoder_add_calls(&decoder, &calls));
}

static int start(void **state)
{
    (void)state;
    decoder = (struct stack_decoder){&tree};
    assert_true(call_tree_init(&tree, &no_rules, 100));
    call_tree_define_thread(&tree, &(struct sampled_thread_record){7, 70, "video"});
    define((const char *[]){"main", "_Z5parsei", ""}, 3);
    return 0;
}

static int end(void **state)
{
    (void)state;
    stack_decoder_finish(&decoder);
    call_tree_finish(&tree);
    return 0;
}

static void add(struct sample sample)
{
    sample.thread = sample.thread ? sample.thread : 7;
    uint32_t node = stack_decoder_node(&decoder, &sample);
    assert_int_not_equal(node, 0);
    call_tree_add_time(&tree, node, &sample);
}

static void assert_text(tree_writer *write_tree, struct tree_filter filter, const char *expected)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    assert_true(write_tree(out, &tree, &filter));
    fclose(out);
    assert_string_equal(write_tree == tree_text_write_folded ? text : strchr(text, '\n') + 1,
                        expected);
    free(text);
}

static void recursion_counts_once_in_a_total(void **state)
{
    (void)state;
    add((struct sample){.weight_us = 3000, .caller = 3, .leaf = 2});
    add((struct sample){.weight_us = 2000, .caller = 2, .leaf = 3, .state = SAMPLE_BLOCKED});
    assert_text(tree_text_write_functions, (struct tree_filter){0},
                "3.000\t5.000\t3.000\t3.000\t70\tvideo\tgame\tparse(int)\n"
                "0.000\t5.000\t0.000\t3.000\t70\tvideo\tgame\tmain\n"
                "2.000\t2.000\t0.000\t0.000\t70\tvideo\tgame\tgame+0x300\n");
}

static void what_a_sample_lacks_is_marked(void **state)
{
    (void)state;
    add((struct sample){.weight_us = 1, .state = SAMPLE_KERNEL});
    add((struct sample){.weight_us = 2, .caller = 1, .leaf = 2, .end = STACK_END_JIT});
    add((struct sample){.weight_us = 3, .caller = 1, .leaf = 2});
    assert_text(tree_text_write_folded, (struct tree_filter){0},
                "video;[kernel] 1\nvideo;[incomplete stack];main;parse(int) 2\n"
                "video;main;parse(int) 3\n");
}

static void filters_choose_threads_and_stalls(void **state)
{
    (void)state;
    call_tree_define_thread(&tree, &(struct sampled_thread_record){8, 80, "audio"});
    add((struct sample){.weight_us = 1, .leaf = 1, .stall = true});
    add((struct sample){.weight_us = 2, .leaf = 1});
    add((struct sample){.thread = 8, .weight_us = 4, .leaf = 1});
    assert_text(tree_text_write_folded, (struct tree_filter){.stalls = true}, "video;main 1\n");
    assert_text(tree_text_write_folded, (struct tree_filter){"a*"}, "audio;main 4\n");
    assert_text(tree_text_write_folded, (struct tree_filter){"70"}, "video;main 3\n");
}

static void numbers_that_start_again_take_their_new_meaning(void **state)
{
    (void)state;
    add((struct sample){.weight_us = 1, .caller = 1, .leaf = 2});
    define((const char *[]){"main", "other", "_Z5parsei"}, 3);
    add((struct sample){.weight_us = 2, .caller = 1, .leaf = 2});
    add((struct sample){.weight_us = 4, .caller = 1, .leaf = 3});
    assert_text(tree_text_write_folded, (struct tree_filter){0},
                "video;main;parse(int) 5\nvideo;main;other 2\n");
}

static void names_break_no_line_and_no_terminal(void **state)
{
    (void)state;
    call_tree_define_thread(&tree, &(struct sampled_thread_record){7, 70, "a;b\n"});
    define((const char *[]){"x;\033[2J\xff\t", "", ""}, 3);
    add((struct sample){.weight_us = 1, .leaf = 1});
    assert_text(tree_text_write_folded, (struct tree_filter){0}, "a:b?;x:?[2J?? 1\n");
}

static void references_to_the_undefined_are_refused(void **state)
{
    (void)state;
    assert_false(stack_decoder_add_module(&decoder, &(struct module_record){UINT32_MAX, "", ""}));
    assert_false(stack_decoder_add_function(&decoder, &(struct function_record){4, 2, 0, ""}));
    assert_false(stack_decoder_add_locations(&decoder, &(struct locations_record){4, 1, {{4, 0}}}));
    assert_false(stack_decoder_add_calls(&decoder, &(struct calls_record){2, 1, {{2, 1}}}));
    assert_int_equal(stack_decoder_node(&decoder, &(struct sample){.thread = 9, .leaf = 1}), 0);
    assert_int_equal(stack_decoder_node(&decoder, &(struct sample){.thread = 7, .leaf = 4}), 0);
}

static void a_full_tree_loses_depth_but_no_time(void **state)
{
    (void)state;
    tree.node_limit = tree.nodes.count + 1;
    add((struct sample){.weight_us = 5, .caller = 3, .leaf = 3});
    assert_true(tree.overflowed);
    assert_text(tree_text_write_folded, (struct tree_filter){0}, "video;main 5\n");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, end)

static void rules_stop_matching_once_their_steps_are_spent(void **state)
{
    (void)state;
    struct stage_rules rules = {0};
    assert_true(stage_rules_add(&rules, "stage", "*aaaaaaaaaa?b"));
    tree.rules = &rules;
    tree.match_steps_left = 300;
    uint32_t early = call_tree_function(&tree, 1, "aaaaaaaaaaab", FUNCTION_NAMED);
    call_tree_function(&tree, 1, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", FUNCTION_NAMED);
    uint32_t late = call_tree_function(&tree, 1, "aaaaaaaaaaaab", FUNCTION_NAMED);
    assert_int_equal(tree.functions.items[early].rule_stage, 1);
    assert_int_equal(tree.functions.items[late].rule_stage, 0);
    assert_int_equal(tree.match_steps_left, 0);
    stage_rules_finish(&rules);
}

static void a_symbol_with_a_parameter_pack_is_demangled(void **state)
{
    (void)state;
    char bytes[64];
    struct text name = TEXT_IN(bytes);
    function_name_from_symbol(&name, "_ZN4PoolC2IJidEEEDpT_");
    assert_string_equal(bytes, "Pool::Pool<int, double>(int, double)");
}

static void modules_with_one_build_id_share_one_debug_file(void **state)
{
    (void)state;
    struct elf_file self;
    char build_id[BUILD_ID_TEXT_SIZE];
    assert_true(elf_file_open(&self, program_invocation_name, ""));
    memcpy(build_id, self.build_id, sizeof build_id);
    struct symbol_table table;
    symbol_table_init(&table, &self);
    uint64_t offset = table.symbols.items[0].start;
    symbol_table_finish(&table);
    elf_file_close(&self);

    struct debug_symbols *debug = debug_symbols_create(NULL);
    const char *paths[] = {"/nowhere/game", program_invocation_name, "/elsewhere/game"};
    const char *symbols[COUNT_OF(paths)][ADDRESS_MAX_FUNCTIONS];
    for (uint32_t i = 0; i < COUNT_OF(paths); i++)
        debug_symbols_find(debug, &(struct module_address){1 + i, paths[i], build_id, offset},
                           symbols[i]);
    assert_null(symbols[0][0]);
    assert_non_null(symbols[1][0]);
    assert_ptr_equal(symbols[2][0], symbols[1][0]);
    debug_symbols_destroy(debug);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(recursion_counts_once_in_a_total),
        TEST(what_a_sample_lacks_is_marked),
        TEST(filters_choose_threads_and_stalls),
        TEST(numbers_that_start_again_take_their_new_meaning),
        TEST(names_break_no_line_and_no_terminal),
        TEST(references_to_the_undefined_are_refused),
        TEST(a_full_tree_loses_depth_but_no_time),
        TEST(rules_stop_matching_once_their_steps_are_spent),
        TEST(a_symbol_with_a_parameter_pack_is_demangled),
        TEST(modules_with_one_build_id_share_one_debug_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
