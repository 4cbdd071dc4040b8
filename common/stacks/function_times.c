#include "common/stacks/function_times.h"

#include <stdlib.h>

struct node_links {
    uint32_t first_child;
    uint32_t next_sibling;
    struct sampled_time total;
};

struct function_state {
    uint32_t open_count; /* how often it is on the path being walked */
    uint32_t row;        /* plus one; it may be another thread's */
};

struct tree_walk {
    struct function_times *times;
    const struct call_tree *tree;
    const struct tree_filter *filter;
    struct node_links *links;
    struct function_state *functions;
};

static void link_nodes(struct tree_walk *walk)
{
    for (uint32_t index = (uint32_t)walk->tree->nodes.count - 1; index > 0; index--) {
        const struct tree_node *node = &walk->tree->nodes.items[index];
        struct node_links *own = &walk->links[index], *parent = &walk->links[node->parent];
        sampled_time_add(&own->total, tree_filter_time(walk->filter, node));
        if (sampled_time_us(own->total) == 0)
            continue;
        sampled_time_add(&parent->total, own->total);
        own->next_sibling = parent->first_child;
        parent->first_child = index;
    }
}

static bool enter(struct tree_walk *walk, uint32_t index)
{
    const struct tree_node *node = &walk->tree->nodes.items[index];
    struct function_state *function = &walk->functions[node->function];
    if (!function->row || walk->times->rows.items[function->row - 1].thread != node->thread) {
        if (!ARRAY_PUSH(&walk->times->rows, (struct function_time){node->thread, node->function}))
            return false;
        function->row = (uint32_t)walk->times->rows.count;
    }
    struct function_time *row = &walk->times->rows.items[function->row - 1];
    row->is_called |= !node->is_inlined || call_tree_is_kernel(walk->tree, index);
    if (function->open_count++ == 0)
        sampled_time_add(&row->total, walk->links[index].total);

    uint32_t owner = walk->tree->nodes.items[call_tree_outline(walk->tree, index)].function;
    struct function_time *owners_row = &walk->times->rows.items[walk->functions[owner].row - 1];
    struct sampled_time self = tree_filter_time(walk->filter, node);
    sampled_time_add(&owners_row->self, self);
    if (call_tree_is_kernel(walk->tree, index))
        owners_row->kernel_us += self.running_us;
    if (call_tree_is_estimated_kernel(walk->tree, index))
        owners_row->estimated_us += self.running_us;
    return true;
}

static bool walk_thread(struct tree_walk *walk, uint32_t root)
{
    const struct tree_node *nodes = walk->tree->nodes.items;
    for (uint32_t index = walk->links[root].first_child; index;) {
        if (!enter(walk, index))
            return false;
        uint32_t next = walk->links[index].first_child;
        for (; !next && index != root; index = nodes[index].parent) {
            walk->functions[nodes[index].function].open_count--;
            next = walk->links[index].next_sibling;
        }
        index = next;
    }
    return true;
}

static int compare_rows(const void *left, const void *right)
{
    const struct function_time *a = left, *b = right;
    if (a->self.running_us != b->self.running_us)
        return COMPARE(b->self.running_us, a->self.running_us);
    if (sampled_time_us(a->total) != sampled_time_us(b->total))
        return COMPARE(sampled_time_us(b->total), sampled_time_us(a->total));
    return a->thread != b->thread ? COMPARE(a->thread, b->thread)
                                  : COMPARE(a->function, b->function);
}

bool function_times_init(struct function_times *times, const struct call_tree *tree,
                         const struct tree_filter *filter)
{
    *times = (struct function_times){0};
    struct tree_walk walk = {times, tree, filter, calloc(tree->nodes.count, sizeof *walk.links),
                             calloc(tree->functions.count, sizeof *walk.functions)};
    bool complete = walk.links && walk.functions;
    if (complete)
        link_nodes(&walk);
    for (size_t i = 1; complete && i < tree->threads.count; i++) {
        if (tree_filter_takes_thread(filter, &tree->threads.items[i]))
            complete = walk_thread(&walk, tree->threads.items[i].root);
    }
    free(walk.links);
    free(walk.functions);
    ARRAY_SORT(&times->rows, compare_rows);
    return complete;
}

void function_times_finish(struct function_times *times)
{
    ARRAY_FINISH(&times->rows);
}
