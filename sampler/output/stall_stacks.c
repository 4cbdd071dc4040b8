#include "sampler/output/stall_stacks.h"

#include "common/stacks/tree_text.h"

enum {
    MAX_PARTS = 4,
    LEAST_PERCENT = 100 / MAX_PARTS,
    DEPTH_OF_FIRST_PART = 4,
    DEPTH_OF_LATER_PARTS = 2,
    PART_SIZE = 160,
};

/* The stacks that pass through a node. */
struct part {
    uint32_t node;
    bool blocked;
    uint64_t us;
};

struct parts {
    struct part items[MAX_PARTS];
    size_t count;
};

/* What lies inside a wait or an API call says little. */
static uint32_t shown_node(const struct call_tree *tree, const struct stalled_stack *stack)
{
    return stack->blocked || stack->in_call ? tree_text_wait_entry(tree, stack->node) : stack->node;
}

static bool is_in_parts(const struct parts *parts, const struct call_tree *tree, uint32_t node,
                        bool blocked)
{
    for (; node; node = tree->nodes.items[node].parent) {
        for (const struct part *part = parts->items; part < parts->items + parts->count; part++) {
            if (part->node == node && part->blocked == blocked)
                return true;
        }
    }
    return false;
}

/* Work that is spread over many leaves is named by the innermost function that holds enough. */
static struct part find_next(const struct parts *parts, const struct stalled_thread *thread,
                             const struct call_tree *tree)
{
    struct map us_by_key = {0};
    for (size_t i = 0; i < thread->stack_count; i++) {
        const struct stalled_stack *stack = &thread->stacks[i];
        uint32_t node = shown_node(tree, stack);
        if (is_in_parts(parts, tree, node, stack->blocked))
            continue;
        for (; tree->nodes.items[node].parent; node = tree->nodes.items[node].parent) {
            uint64_t *us = map_insert(&us_by_key, (uint64_t)node << 1 | stack->blocked);
            if (us)
                *us += stack->us;
        }
    }
    /* A node comes after its parent. */
    struct part next = {0};
    MAP_FOR_EACH (entry, &us_by_key) {
        if (entry->value * 100 >= LEAST_PERCENT * thread->us && entry->key >> 1 > next.node)
            next = (struct part){(uint32_t)(entry->key >> 1), entry->key & 1, entry->value};
    }
    map_finish(&us_by_key);
    return next;
}

static int compare_parts(const void *left, const void *right)
{
    return COMPARE(((const struct part *)right)->us, ((const struct part *)left)->us);
}

void stall_stacks_append(struct text *line, const struct stalled_thread *thread,
                         const struct call_tree *tree)
{
    struct parts parts = {0};
    for (struct part next;
         parts.count < MAX_PARTS && (next = find_next(&parts, thread, tree)).node;)
        parts.items[parts.count++] = next;
    if (parts.count == 0)
        parts.items[parts.count++] = (struct part){shown_node(tree, thread->stacks),
                                                   thread->stacks->blocked, thread->stacks->us};
    ARRAY_SORT(&parts, compare_parts);

    for (size_t i = 0; i < parts.count; i++) {
        const struct part *part = &parts.items[i];
        char bytes[PART_SIZE];
        struct text words = TEXT_IN(bytes);
        text_append(&words, "%s%.0f%% %s", i ? " | " : "",
                    100.0 * (double)part->us / (double)thread->us,
                    part->blocked ? "blocked in " : "");
        tree_text_append_stack(&words, tree, part->node,
                               i ? DEPTH_OF_LATER_PARTS : DEPTH_OF_FIRST_PART);
        if (i > 0 && line->length + words.length >= line->size)
            break;
        text_append(line, "%s", bytes);
    }
}
