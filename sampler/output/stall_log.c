#include "sampler/output/stall_log.h"

#include "common/stacks/tree_text.h"

enum {
    MAX_THREADS = 12,
    MAX_STACKS = 3,
    MIN_US = 500,                   /* less would show as 0 ms */
    MIN_SHARE_OF_LATER_STACKS = 10, /* percent */
    DEPTH_OF_FIRST_STACK = 4,
    DEPTH_OF_LATER_STACKS = 2,
    LINE_SIZE = 160,
};

struct stalled_stack {
    uint32_t thread, node;
    bool blocked;
    uint64_t us;
};

struct stalled_thread {
    const struct tree_thread *thread;
    const struct stalled_stack *stacks;
    size_t stack_count;
    struct sampled_time time;
};

struct stall_summary {
    ARRAY(struct stalled_stack) stacks;
    ARRAY(struct stalled_thread) threads;
};

void stall_log_add(struct stall_log *log, uint32_t node, const struct sample *sample)
{
    uint64_t *us = map_insert(sample->state == SAMPLE_BLOCKED ? &log->blocked_us_by_node
                                                              : &log->running_us_by_node,
                              node);
    if (!log->first_frame || sample->frame < log->first_frame)
        log->first_frame = sample->frame;
    if (us)
        *us += sample->weight_us;
}

void stall_log_discard(struct stall_log *log)
{
    map_finish(&log->running_us_by_node);
    map_finish(&log->blocked_us_by_node);
}

static int compare_stacks(const void *left, const void *right)
{
    const struct stalled_stack *a = left, *b = right;
    return a->thread != b->thread ? COMPARE(a->thread, b->thread) : COMPARE(b->us, a->us);
}

static int compare_threads(const void *left, const void *right)
{
    const struct stalled_thread *a = left, *b = right;
    return a->thread->calls_api != b->thread->calls_api
               ? COMPARE(b->thread->calls_api, a->thread->calls_api)
               : COMPARE(b->time.running_us, a->time.running_us);
}

static void take_stacks(struct stall_summary *summary, struct map *us_by_node, bool blocked,
                        const struct call_tree *tree)
{
    MAP_FOR_EACH (entry, us_by_node) {
        uint32_t node = (uint32_t)entry->key;
        if (!ARRAY_PUSH(&summary->stacks, (struct stalled_stack){tree->nodes.items[node].thread,
                                                                 node, blocked, entry->value}))
            break;
    }
    map_finish(us_by_node);
}

static void group_by_thread(struct stall_summary *summary, const struct call_tree *tree)
{
    struct stalled_thread *group = NULL;
    ARRAY_SORT(&summary->stacks, compare_stacks);
    ARRAY_FOR_EACH (stack, &summary->stacks) {
        if (!group || group->stacks->thread != stack->thread) {
            group = ARRAY_AT(&summary->threads, summary->threads.count);
            if (!group)
                break;
            *group = (struct stalled_thread){&tree->threads.items[stack->thread], stack};
        }
        group->stack_count++;
        if (stack->blocked)
            group->time.blocked_us += stack->us;
        else
            group->time.running_us += stack->us;
    }
    ARRAY_SORT(&summary->threads, compare_threads);
}

static void log_thread(const struct stalled_thread *group, const struct call_tree *tree,
                       const struct sampler_host *host)
{
    char bytes[LINE_SIZE];
    struct text line = TEXT_IN(bytes);
    uint64_t total_us = sampled_time_us(group->time);
    for (size_t i = 0; i < MIN(group->stack_count, MAX_STACKS); i++) {
        const struct stalled_stack *stack = &group->stacks[i];
        double percent = 100.0 * (double)stack->us / (double)total_us;
        char part_bytes[LINE_SIZE];
        struct text part = TEXT_IN(part_bytes);
        text_append(&part, "%s%.0f%% %s", i ? " | " : "", percent,
                    stack->blocked ? "blocked in " : "");
        tree_text_append_stack(
            &part, tree, stack->blocked ? tree_text_wait_entry(tree, stack->node) : stack->node,
            i ? DEPTH_OF_LATER_STACKS : DEPTH_OF_FIRST_STACK);
        if (i > 0 &&
            (percent < MIN_SHARE_OF_LATER_STACKS || line.length + part.length >= LINE_SIZE))
            break;
        text_append(&line, "%s", part_bytes);
    }
    host->log_line("stall: %s, %.0f ms: %s", group->thread->name, (double)total_us / 1e3, bytes);
}

void stall_log_end_window(struct stall_log *log, const struct call_tree *tree,
                          const struct sampler_host *host)
{
    struct stall_summary summary = {0};
    take_stacks(&summary, &log->running_us_by_node, false, tree);
    take_stacks(&summary, &log->blocked_us_by_node, true, tree);
    log->first_frame = 0;
    group_by_thread(&summary, tree);

    for (size_t i = 0; i < MIN(summary.threads.count, MAX_THREADS); i++) {
        if (sampled_time_us(summary.threads.items[i].time) >= MIN_US)
            log_thread(&summary.threads.items[i], tree, host);
    }
    if (summary.threads.count > MAX_THREADS)
        host->log_line("stall: %zu more threads; see drawprof export folded --stalls",
                       summary.threads.count - MAX_THREADS);
    ARRAY_FINISH(&summary.stacks);
    ARRAY_FINISH(&summary.threads);
}
