#include "common/stacks/call_tree.h"

#include <stdio.h>
#include <string.h>

#include "common/symbols/module_names.h"
#include "common/util/glob.h"

/* A few seconds. The presets take about a thousand for each function. */
#define MATCH_STEPS UINT64_C(2000000000)

static uint64_t pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static uint32_t add_string(struct call_tree *tree, const char *string)
{
    char buffer[CAPTURE_MAX_STRING_SIZE];
    struct text copy = TEXT_IN(buffer);
    text_append(&copy, "%s", string);
    text_make_utf8(buffer);
    return string_set_add(&tree->strings, buffer);
}

const char *call_tree_keep_string(struct call_tree *tree, const char *string)
{
    return string_set_get(&tree->strings, add_string(tree, string));
}

bool call_tree_init(struct call_tree *tree, const struct stage_rules *rules, size_t node_limit)
{
    *tree = (struct call_tree){
        .rules = rules, .node_limit = node_limit, .match_steps_left = MATCH_STEPS};
    if (ARRAY_PUSH(&tree->modules, (struct tree_module){"", "", ""}) &&
        ARRAY_PUSH(&tree->functions, (struct tree_function){"", 0, FUNCTION_MARKER}) &&
        ARRAY_PUSH(&tree->threads, (struct tree_thread){.name = ""}) &&
        ARRAY_PUSH(&tree->nodes, (struct tree_node){0}))
        return true;
    call_tree_finish(tree);
    return false;
}

void call_tree_finish(struct call_tree *tree)
{
    ARRAY_FINISH(&tree->modules);
    ARRAY_FINISH(&tree->functions);
    ARRAY_FINISH(&tree->threads);
    ARRAY_FINISH(&tree->nodes);
    string_set_finish(&tree->strings);
    map_finish(&tree->modules_by_key);
    map_finish(&tree->functions_by_key);
    map_finish(&tree->threads_by_id);
    map_finish(&tree->children);
}

uint32_t call_tree_module(struct call_tree *tree, const char *path, const char *build_id)
{
    uint32_t path_id = add_string(tree, path);
    uint32_t build_id_id = add_string(tree, build_id);
    uint64_t *index = path_id && build_id_id
                          ? map_insert(&tree->modules_by_key, pair(path_id, build_id_id))
                          : NULL;
    if (index && !*index) {
        path = string_set_get(&tree->strings, path_id);
        if (ARRAY_PUSH(&tree->modules,
                       (struct tree_module){path, module_name_of(path),
                                            string_set_get(&tree->strings, build_id_id)}))
            *index = tree->modules.count - 1;
    }
    return index ? (uint32_t)*index : 0;
}

uint32_t call_tree_function(struct call_tree *tree, uint32_t module, const char *name,
                            enum function_kind kind)
{
    uint32_t name_id = add_string(tree, name);
    uint64_t *index = name_id ? map_insert(&tree->functions_by_key, pair(module, name_id)) : NULL;
    if (index && !*index) {
        struct tree_function function = {string_set_get(&tree->strings, name_id), module, kind};
        const char *module_name = tree->modules.items[module].name;
        function.is_hook = module_is_drawprof(module_name);
        function.is_system =
            kind == FUNCTION_MARKER || function.is_hook || function_is_system(name, module_name);
        if (kind != FUNCTION_MARKER)
            function.rule_stage =
                (uint8_t)stage_rules_match(tree->rules, name, &tree->match_steps_left);
        if (ARRAY_PUSH(&tree->functions, function))
            *index = tree->functions.count - 1;
    }
    return index ? (uint32_t)*index : 0;
}

static bool make_room_for_node(struct call_tree *tree)
{
    bool room =
        tree->nodes.count < tree->node_limit && ARRAY_RESERVE(&tree->nodes, tree->nodes.count + 1);
    tree->overflowed |= !room;
    return room;
}

uint32_t call_tree_find_thread(const struct call_tree *tree, uint32_t id)
{
    const uint64_t *index = map_find(&tree->threads_by_id, id);
    return index ? (uint32_t)*index : 0;
}

static uint32_t add_thread(struct call_tree *tree, uint32_t id)
{
    uint64_t *index =
        make_room_for_node(tree) && ARRAY_RESERVE(&tree->threads, tree->threads.count + 1)
            ? map_insert(&tree->threads_by_id, id)
            : NULL;
    if (!index)
        return 0;
    *index = tree->threads.count;
    tree->threads.items[tree->threads.count++] =
        (struct tree_thread){.name = "", .root = (uint32_t)tree->nodes.count};
    tree->nodes.items[tree->nodes.count++] = (struct tree_node){.thread = (uint32_t)*index};
    return (uint32_t)*index;
}

uint32_t call_tree_define_thread(struct call_tree *tree, const struct sampled_thread_record *record)
{
    uint32_t index = call_tree_find_thread(tree, record->id);
    if (!index && !(index = add_thread(tree, record->id)))
        return 0;

    struct tree_thread *thread = &tree->threads.items[index];
    const char *name = call_tree_keep_string(tree, record->name);
    thread->name = name ? name : thread->name;
    thread->tid = record->tid;
    thread->calls_api = record->calls_api;
    return index;
}

uint32_t call_tree_child(struct call_tree *tree, uint32_t parent, uint32_t function,
                         bool is_inlined)
{
    uint64_t key = pair(parent, function << 1 | is_inlined);
    uint64_t *index = map_find(&tree->children, key);
    if (index)
        return (uint32_t)*index;
    if (!function || !make_room_for_node(tree) || !(index = map_insert(&tree->children, key)))
        return parent;

    const struct tree_node *above = &tree->nodes.items[parent];
    uint8_t rule_stage = tree->functions.items[function].rule_stage;
    *index = tree->nodes.count;
    tree->nodes.items[tree->nodes.count++] =
        (struct tree_node){parent, function, above->thread, is_inlined && above->parent,
                           rule_stage ? rule_stage : above->rule_stage};
    return (uint32_t)*index;
}

uint32_t call_tree_kernel_child(struct call_tree *tree, uint32_t parent, bool is_estimated)
{
    uint32_t *function = is_estimated ? &tree->estimated_kernel_function : &tree->kernel_function;
    if (!*function)
        *function = call_tree_function(tree, 0, is_estimated ? ESTIMATED_KERNEL_NAME : KERNEL_NAME,
                                       FUNCTION_MARKER);
    return call_tree_child(tree, parent, *function, tree->nodes.items[parent].parent != 0);
}

void call_tree_add_time(struct call_tree *tree, uint32_t node, const struct sample *sample)
{
    sampled_time_add(&tree->nodes.items[node].all, sample_time(sample));
    if (sample->stall)
        sampled_time_add(&tree->nodes.items[node].stall, sample_time(sample));
}

bool tree_filter_takes_thread(const struct tree_filter *filter, const struct tree_thread *thread)
{
    if (!filter->thread || glob_matches(filter->thread, thread->name))
        return true;
    char tid[16];
    snprintf(tid, sizeof tid, "%u", thread->tid);
    return strcmp(filter->thread, tid) == 0;
}
