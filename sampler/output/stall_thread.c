#include "sampler/output/stall_thread.h"

#include "common/symbols/wait_names.h"

enum {
    LONGEST_CHAIN = 4 /* of locks, which may form a circle */
};

static bool waits_for_thread(const struct call_tree *tree, const struct stalled_stack *stack)
{
    if (!stack->blocked || stack->in_call)
        return false;
    unsigned kind = WAIT_UNKNOWN;
    for (uint32_t node = stack->node; tree->nodes.items[node].parent;
         node = tree->nodes.items[node].parent) {
        const struct tree_function *function = call_tree_function_of(tree, node);
        if (function->kind == FUNCTION_MARKER)
            continue;
        if (!function->is_system)
            break;
        kind = MAX(kind, system_function_wait_kind(function->name));
    }
    kind &= ~(unsigned)WAIT_OF_WINDOWS;
    return kind == WAIT_THREAD || kind == WAIT_LOCK;
}

/* The thread whose stacks begin at `*next`, which moves past them. */
static struct stalled_thread take_thread(const struct stall *stall, const struct call_tree *tree,
                                         size_t *next)
{
    const struct stalled_stack *first = &stall->stacks.items[*next];
    struct stalled_thread found = {&tree->threads.items[first->thread], first};
    for (; *next < stall->stacks.count && stall->stacks.items[*next].thread == first->thread;
         ++*next) {
        const struct stalled_stack *stack = &stall->stacks.items[*next];
        found.stack_count++;
        found.us += stack->us;
        found.running_us += stack->blocked ? 0 : stack->us;
        found.on_threads_us += waits_for_thread(tree, stack) ? stack->us : 0;
    }
    return found;
}

static struct stalled_thread thread_with_tid(const struct stall *stall,
                                             const struct call_tree *tree, uint32_t tid)
{
    for (size_t next = 0; next < stall->stacks.count; next++) {
        if (tree->threads.items[stall->stacks.items[next].thread].tid == tid)
            return take_thread(stall, tree, &next);
    }
    return (struct stalled_thread){0};
}

static struct stalled_thread find_busiest(const struct stall *stall, const struct call_tree *tree)
{
    struct stalled_thread busiest = {0};
    for (size_t next = 0; next < stall->stacks.count;) {
        struct stalled_thread other = take_thread(stall, tree, &next);
        if (!busiest.thread || other.running_us > busiest.running_us)
            busiest = other;
    }
    return busiest;
}

static uint64_t working_us(const struct stalled_thread *thread)
{
    uint64_t us = thread->running_us;
    for (size_t i = 0; i < thread->stack_count; i++)
        us += thread->stacks[i].blocked && thread->stacks[i].in_call ? thread->stacks[i].us : 0;
    return us;
}

/* Threads that draw come first. Of two that both worked, neither is named. */
static struct stalled_thread find_only_worker(const struct stall *stall,
                                              const struct call_tree *tree,
                                              const struct stalled_thread *waiter)
{
    struct stalled_thread workers[2] = {0}; /* without API calls, and with them */
    size_t counts[2] = {0};
    for (size_t next = 0; next < stall->stacks.count;) {
        struct stalled_thread other = take_thread(stall, tree, &next);
        if (other.thread != waiter->thread && 2 * working_us(&other) > waiter->on_threads_us) {
            workers[other.thread->calls_api] = other;
            counts[other.thread->calls_api]++;
        }
    }
    size_t kind = counts[1] > 0;
    return counts[kind] == 1 ? workers[kind] : (struct stalled_thread){0};
}

static bool mostly_waits_for_thread(const struct stalled_thread *thread)
{
    return 2 * thread->on_threads_us > thread->us;
}

struct stall_thread stall_thread_find(const struct stall *stall, const struct call_tree *tree)
{
    struct stall_thread result = {thread_with_tid(stall, tree, stall->presenter), LINK_PRESENTS};
    if (!result.found.thread)
        return (struct stall_thread){find_busiest(stall, tree), LINK_BUSIEST};

    for (int step = 0; step < LONGEST_CHAIN && mostly_waits_for_thread(&result.found); step++) {
        const uint64_t *owner = map_find(&stall->lock_owners, result.found.thread->tid);
        struct stalled_thread next = owner ? thread_with_tid(stall, tree, (uint32_t)*owner)
                                           : find_only_worker(stall, tree, &result.found);
        if (!next.thread || next.thread->tid == stall->presenter)
            break;
        result = (struct stall_thread){next, owner ? LINK_HOLDS_LOCK : LINK_INFERRED,
                                       result.found.thread};
    }
    return result;
}
