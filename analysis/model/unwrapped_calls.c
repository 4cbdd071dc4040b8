#include "analysis/model/unwrapped_calls.h"

#include "analysis/model/system_names.h"
#include "common/util/checked_alloc.h"

/* A compiler alone does not count, since emulators use LLVM too. */
static bool is_driver(const struct unwrapped_calls *calls, const char *module)
{
    return system_module_is_driver(module) || string_set_find(&calls->drivers, module);
}

bool unwrapped_calls_hold(struct unwrapped_calls *calls, const struct call_tree *tree,
                          uint32_t node)
{
    for (size_t i = calls->is_driver_by_module.count; i < tree->modules.count; i++)
        CHECK_ALLOC(ARRAY_PUSH(&calls->is_driver_by_module,
                               i > 0 && is_driver(calls, tree->modules.items[i].name)));

    for (uint32_t i = (uint32_t)calls->in_driver_by_node.count; i <= node; i++) {
        uint32_t parent = tree->nodes.items[i].parent;
        bool in_driver =
            parent && (calls->in_driver_by_node.items[parent] ||
                       calls->is_driver_by_module.items[call_tree_function_of(tree, i)->module]);
        CHECK_ALLOC(ARRAY_PUSH(&calls->in_driver_by_node, in_driver));
    }
    return calls->in_driver_by_node.items[node] &&
           tree->threads.items[tree->nodes.items[node].thread].calls_api;
}

void unwrapped_calls_finish(struct unwrapped_calls *calls)
{
    string_set_finish(&calls->drivers);
    ARRAY_FINISH(&calls->in_driver_by_node);
    ARRAY_FINISH(&calls->is_driver_by_module);
}
