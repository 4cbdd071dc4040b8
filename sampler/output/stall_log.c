#include "sampler/output/stall_log.h"

#include <inttypes.h>

#include "sampler/output/stall_stacks.h"

/* After a frame's end: until its samples have come, and at most until it has later neighbours. */
#define SAMPLES_DUE_NS (500 * NS_PER_MS)
#define NEIGHBOURS_DUE_NS (2 * NS_PER_S)
#define HANG_NS (2 * NS_PER_S)

enum {
    LINE_SIZE = 160,

    /* A key has the frame in its upper half, and below it a tid, or a node with these. */
    KEY_BLOCKED = 1 << 30,
    KEY_IN_CALL = 1 << 29,
};

static uint64_t key_of(uint64_t frame, uint32_t rest)
{
    return frame << 32 | rest;
}

/* It holds only frames near `next_frame`, so their lower halves tell them apart. */
static uint64_t frame_of(const struct stall_log *log, uint64_t key)
{
    return log->next_frame + (uint32_t)((key >> 32) - log->next_frame);
}

void stall_log_add(struct stall_log *log, uint32_t node, const struct sample *sample)
{
    uint32_t stack = node | (sample->state == SAMPLE_BLOCKED ? KEY_BLOCKED : 0) |
                     (sample->stage != STAGE_APP ? KEY_IN_CALL : 0);
    uint64_t *us = sample->frame >= log->next_frame
                       ? map_insert(&log->us_by_stack, key_of(sample->frame, stack))
                       : NULL;
    if (us)
        *us += sample->weight_us;
}

void stall_log_add_lock(struct stall_log *log, uint64_t frame, os_thread_id waiter,
                        os_thread_id owner)
{
    uint64_t *known = frame >= log->next_frame
                          ? map_insert(&log->lock_owners, key_of(frame, (uint32_t)waiter))
                          : NULL;
    if (known)
        *known = (uint64_t)owner;
}

static int compare_stacks(const void *left, const void *right)
{
    const struct stalled_stack *a = left, *b = right;
    return a->thread != b->thread ? COMPARE(a->thread, b->thread) : COMPARE(b->us, a->us);
}

static struct stall gather(const struct stall_log *log, const struct stall_source *source,
                           uint64_t frame)
{
    struct stall stall = {.presenter = (uint32_t)source->host->presenting_thread()};
    MAP_FOR_EACH (entry, &log->us_by_stack) {
        uint32_t node = entry->key & (KEY_IN_CALL - 1);
        struct stalled_stack stack = {source->tree->nodes.items[node].thread, node,
                                      entry->key & KEY_BLOCKED, entry->key & KEY_IN_CALL,
                                      entry->value};
        if (frame_of(log, entry->key) == frame && !ARRAY_PUSH(&stall.stacks, stack))
            break;
    }
    ARRAY_SORT(&stall.stacks, compare_stacks);
    MAP_FOR_EACH (entry, &log->lock_owners) {
        uint64_t *owner = frame_of(log, entry->key) == frame
                              ? map_insert(&stall.lock_owners, (uint32_t)entry->key)
                              : NULL;
        if (owner)
            *owner = entry->value;
    }
    return stall;
}

static void log_frame(const struct stall_log *log, const struct stall_source *source,
                      uint64_t frame)
{
    struct stall stall = gather(log, source, frame);
    struct stall_thread chosen = stall_thread_find(&stall, source->tree);
    if (chosen.found.thread) {
        char link_bytes[LINE_SIZE], stack_bytes[LINE_SIZE];
        struct text link = TEXT_IN(link_bytes), stacks = TEXT_IN(stack_bytes);
        if (chosen.link == LINK_HOLDS_LOCK)
            text_append(&link, " (holds a lock that %s needs)", chosen.waiter->name);
        else if (chosen.link == LINK_INFERRED)
            text_append(&link, " (%s seems to wait for it)", chosen.waiter->name);
        else if (chosen.link == LINK_BUSIEST)
            text_append(&link, " (the presenting thread has no samples)");
        stall_stacks_append(&stacks, &chosen.found, source->tree);
        source->host->log_line(
            "stall: %s%s, frame %" PRIu64 ", %.0f ms%s: %s", chosen.found.thread->name, link_bytes,
            frame,
            (double)frame_starts_length_ns(source->frames, frame, source->now_ns) / NS_PER_MS,
            frame == source->frames->newest ? " so far" : "", stack_bytes);
    }
    ARRAY_FINISH(&stall.stacks);
    map_finish(&stall.lock_owners);
}

static bool is_due(const struct stall_source *source, uint64_t frame)
{
    const struct frame_starts *frames = source->frames;
    if (frame == frames->newest)
        return frame_starts_length_ns(frames, frame, source->now_ns) >= HANG_NS;
    uint64_t age_ns = subtract_or_zero(source->now_ns, frame_starts_end_ns(frames, frame));
    return age_ns >=
           (frame + HITCH_NEIGHBOURS < frames->newest ? SAMPLES_DUE_NS : NEIGHBOURS_DUE_NS);
}

static void drop_before(const struct stall_log *log, struct map *map, uint64_t frame)
{
    struct map kept = {0};
    MAP_FOR_EACH (entry, map) {
        uint64_t *value = frame_of(log, entry->key) >= frame ? map_insert(&kept, entry->key) : NULL;
        if (value)
            *value = entry->value;
    }
    map_finish(map);
    *map = kept;
}

/* A hang is due before the frames ahead of it, and takes them along. */
static void log_frames(struct stall_log *log, const struct stall_source *source,
                       uint64_t due_before)
{
    const struct frame_starts *frames = source->frames;
    bool hangs = frames->newest > 0 && is_due(source, frames->newest);
    uint64_t frame = MAX(log->next_frame, frames->oldest + 1);
    for (; frame <= frames->newest && (frame < due_before || hangs || is_due(source, frame));
         frame++) {
        bool is_open = frame == frames->newest;
        if (log->us_by_stack.count > 0 &&
            ((is_open && hangs) || frame_starts_is_stall(frames, frame, source->now_ns)))
            log_frame(log, source, frame);
        else if (is_open)
            break;
    }
    if (frame == log->next_frame)
        return;
    drop_before(log, &log->us_by_stack, frame);
    drop_before(log, &log->lock_owners, frame);
    log->next_frame = frame;
}

void stall_log_advance(struct stall_log *log, const struct stall_source *source)
{
    log_frames(log, source, 0);
}

void stall_log_flush(struct stall_log *log, const struct stall_source *source, bool is_exit)
{
    log_frames(log, source, source->frames->newest + !is_exit);
    stall_log_finish(log);
}

void stall_log_finish(struct stall_log *log)
{
    map_finish(&log->us_by_stack);
    map_finish(&log->lock_owners);
}
