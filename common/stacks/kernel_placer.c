#include "common/stacks/kernel_placer.h"

#include <string.h>

enum {
    MAX_HELD = 2048,
    MAX_HELD_US = 1000000,
    MAX_STACKS = 2 * SAMPLE_BATCH_SIZE,
    KEPT_STACKS = 4, /* from batch to batch */
};

static uint32_t shared_callers(const struct call_tree *tree, uint32_t a, uint32_t b)
{
    while (a != b) {
        if (a > b)
            a = tree->nodes.items[a].parent;
        else
            b = tree->nodes.items[b].parent;
    }
    return a;
}

/* The index of the first stack that ends later than the time. */
static size_t find_later(const struct placer_thread *thread, uint64_t time_us)
{
    size_t index = thread->stacks.count;
    while (index && thread->stacks.items[index - 1].time_us > time_us)
        index--;
    return index;
}

static void place(struct kernel_placer *placer, const struct placer_thread *thread,
                  struct sample sample)
{
    struct call_tree *tree = placer->tree;
    size_t later = find_later(thread, sample.time_us);
    uint32_t node = thread->root;
    if (later > 0 && later < thread->stacks.count) {
        const struct seen_stack *after = &thread->stacks.items[later], *before = after - 1;
        uint32_t shared = shared_callers(tree, before->node, after->node);
        sample.estimated = call_tree_function_of(tree, shared)->kind != FUNCTION_MARKER;
        node = sample.estimated ? shared : node;
        /* Its own stage was read a moment later, when a short call may have ended. */
        if (before->stage == after->stage && before->stage != STAGE_APP)
            sample.stage = before->stage;
    }
    placer->count(placer->context, call_tree_kernel_child(tree, node, sample.estimated), &sample);
}

static void release_before(struct kernel_placer *placer, struct placer_thread *thread,
                           uint64_t time_us)
{
    size_t kept = 0;
    ARRAY_FOR_EACH (sample, &thread->held) {
        if (sample->time_us < time_us)
            place(placer, thread, *sample);
        else
            thread->held.items[kept++] = *sample;
    }
    thread->held.count = kept;
}

static void release_thread(struct kernel_placer *placer, struct placer_thread *thread, bool all)
{
    size_t count = thread->stacks.count;
    uint64_t newest_us = count ? thread->stacks.items[count - 1].time_us : 0;
    uint64_t overdue_us = subtract_or_zero(placer->latest_us, MAX_HELD_US);
    release_before(placer, thread, all ? UINT64_MAX : MAX(newest_us, overdue_us));
    if (count <= KEPT_STACKS)
        return;
    memmove(thread->stacks.items, thread->stacks.items + count - KEPT_STACKS,
            KEPT_STACKS * sizeof *thread->stacks.items);
    thread->stacks.count = KEPT_STACKS;
}

static struct placer_thread *find_thread(struct kernel_placer *placer, uint32_t node)
{
    uint32_t index = placer->tree->nodes.items[node].thread;
    uint32_t root = placer->tree->threads.items[index].root;
    struct placer_thread *thread = &placer->threads[index % PLACER_THREADS];
    if (thread->root != root) {
        release_thread(placer, thread, true);
        thread->stacks.count = 0;
        thread->root = root;
    }
    return thread;
}

static void add_stack(struct kernel_placer *placer, struct placer_thread *thread,
                      struct seen_stack stack)
{
    if (thread->stacks.count == MAX_STACKS)
        release_thread(placer, thread, false);
    if (!ARRAY_RESERVE(&thread->stacks, thread->stacks.count + 1))
        return;
    size_t index = thread->stacks.count++;
    for (; index && thread->stacks.items[index - 1].time_us > stack.time_us; index--)
        thread->stacks.items[index] = thread->stacks.items[index - 1];
    thread->stacks.items[index] = stack;
}

uint32_t kernel_placer_add(struct kernel_placer *placer, uint32_t node, const struct sample *sample)
{
    struct placer_thread *thread = find_thread(placer, node);
    placer->latest_us = MAX(placer->latest_us, sample->time_us);
    if (sample->state != SAMPLE_KERNEL || sample->leaf) {
        add_stack(placer, thread, (struct seen_stack){sample->time_us, node, sample->stage});
        return sample->state == SAMPLE_KERNEL
                   ? call_tree_kernel_child(placer->tree, node, sample->estimated)
                   : node;
    }
    if (thread->held.count == MAX_HELD)
        release_thread(placer, thread, true);
    return ARRAY_PUSH(&thread->held, *sample) ? 0 : node;
}

void kernel_placer_release(struct kernel_placer *placer, bool all)
{
    for (size_t i = 0; i < MIN(placer->tree->threads.count, PLACER_THREADS); i++)
        release_thread(placer, &placer->threads[i], all);
}

void kernel_placer_finish(struct kernel_placer *placer)
{
    for (size_t i = 0; i < PLACER_THREADS; i++) {
        ARRAY_FINISH(&placer->threads[i].stacks);
        ARRAY_FINISH(&placer->threads[i].held);
        placer->threads[i].root = 0;
    }
}
