#include "analysis/model/frame_table.h"

#include <stdlib.h>

#include "common/util/checked_alloc.h"
#include "common/util/search.h"

static bool add_thread_frame(struct frame_table *frames, struct cpu_profile *cpu,
                             const struct collector_context *context, const struct record *record)
{
    struct thread_frame_record part;
    if (!record_decode(record, thread_frame_record_code, &part))
        return false;
    struct frame_thread thread = {
        .thread = cpu_part_index(cpu, context, &part),
        .light = part.time.light,
        .running_ms = ms_of(part.time.running_ns),
        .runnable_ms = ms_of(part.time.runnable_ns),
        .working_ms = ms_of(part.working_ns),
        .draws = (uint32_t)draws_of(part.stages[STAGE_DRAW].count, part.stages[STAGE_DRAW].bytes),
        .upload_bytes = part.stages[STAGE_UPLOAD].bytes,
        .readback_bytes = part.stages[STAGE_READBACK].bytes,
    };
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        if (part.stages[stage].self_ns)
            thread.stage_ms[stage] = (double)part.stages[stage].self_ns / NS_PER_MS;
    }
    CHECK_ALLOC(ARRAY_PUSH(&frames->threads, thread));
    if (frames->open_parts.count == frames->open_parts.capacity)
        budget_take_memory(context->budget, (frames->open_parts.count + 1) * sizeof part);
    CHECK_ALLOC(ARRAY_PUSH(&frames->open_parts, part));
    return true;
}

/* After a frame whose record was dropped, its threads' parts still stand before the next one's. */
static void drop_earlier_parts(struct frame_table *frames)
{
    struct map last_parts = {0};
    struct frame_thread *parts = frames->threads.items;
    struct thread_frame_record *records = frames->open_parts.items;
    size_t kept = frames->settled_threads;
    for (size_t i = kept; i < frames->threads.count; i++)
        *CHECK_ALLOC(map_insert(&last_parts, parts[i].thread)) = i;
    for (size_t i = kept; i < frames->threads.count; i++) {
        if (*map_find(&last_parts, parts[i].thread) != i)
            continue;
        records[kept - frames->settled_threads] = records[i - frames->settled_threads];
        parts[kept++] = parts[i];
    }
    frames->threads.count = kept;
    frames->open_parts.count = kept - frames->settled_threads;
    map_finish(&last_parts);
}

static void add_sleep(struct thread_sum *sum, const struct time_range *range, struct time_span span)
{
    uint64_t ns = time_range_overlap_ns(range, span.start_ns, span.end_ns);
    thread_sum_add(sum, &(struct thread_sum){.time.wall_ns = ns});
}

/* Views go through a sleep frame by frame. */
static void wake_threads(struct frame_table *frames, struct cpu_profile *cpu,
                         const struct collector_context *context)
{
    for (size_t i = frames->settled_threads; i < frames->threads.count; i++) {
        uint32_t index = frames->threads.items[i].thread;
        struct cpu_thread *thread = &cpu->threads.items[index];
        struct frame_sleep sleep = {index, thread->awake_until, frames->all.count};
        if (!thread->is_shared && sleep.first > 0 && sleep.first < sleep.end &&
            budget_take_steps(context->budget, 4 * (uint64_t)(sleep.end - sleep.first))) {
            CHECK_ALLOC(ARRAY_PUSH(&frames->sleeps, sleep));
            struct time_span span = {frames->all.items[sleep.first - 1].end_ns,
                                     frames->all.items[sleep.end - 1].end_ns};
            add_sleep(&thread->steady, &context->scopes->ranges[SCOPE_STEADY], span);
            add_sleep(&thread->ordinary, &context->scopes->ordinary, span);
            if (context->steps)
                step_sums_spread(context->steps, SUM_THREAD, index, span,
                                 span.end_ns - span.start_ns, CELL_STEADY | CELL_ORDINARY);
        }
        thread->awake_until = sleep.end + 1;
    }
}

void frame_table_restart(struct frame_table *frames)
{
    frames->threads.count = frames->settled_threads;
    frames->open_parts.count = 0;
}

static bool add_frame(struct frame_table *frames, struct cpu_profile *cpu,
                      const struct collector_context *context, const struct record *record)
{
    size_t count = frames->all.count;
    struct frame last = count ? frames->all.items[count - 1] : (struct frame){0};
    struct frame_record frame;
    if (!frame_record_follows(
            record, count ? &(struct outline_frame){last.index, last.end_ns} : NULL, &frame))
        return false;
    if (frame_begins_in_gap(&frame, cpu->gap_end_ns)) {
        frame_table_restart(frames);
        return true;
    }
    if (frame.index != (count ? last.index + 1 : 0))
        drop_earlier_parts(frames);
    wake_threads(frames, cpu, context);
    for (size_t i = 0; i < frames->open_parts.count; i++) {
        uint32_t thread = frames->threads.items[frames->settled_threads + i].thread;
        cpu_add_frame_part(&cpu->threads.items[thread], context, &frames->open_parts.items[i]);
    }
    frames->open_parts.count = 0;
    uint32_t presenter = cpu_thread_index(cpu, context, frame.thread);
    uint32_t thread_count = (uint32_t)(frames->threads.count - frames->settled_threads);
    CHECK_ALLOC(ARRAY_PUSH(&frames->all, (struct frame){frame.index, frame.end_ns,
                                                        frame.duration_ns, frame.cpu_ns, presenter,
                                                        thread_count, frames->settled_threads}));
    frames->settled_threads = frames->threads.count;
    cpu->brief.frame++;
    frames->first += frame.end_ns < context->options->from_ns;
    frames->count += options_include(context->options, frame.end_ns);
    return true;
}

bool frame_table_add(struct frame_table *frames, struct cpu_profile *cpu,
                     const struct collector_context *context, const struct record *record)
{
    return record->kind == RECORD_FRAME ? add_frame(frames, cpu, context, record)
                                        : add_thread_frame(frames, cpu, context, record);
}

const struct frame *frame_table_find(const struct frame_table *frames, uint64_t number)
{
    size_t count = SEARCH_COUNT_UP_TO(&frames->all, number);
    const struct frame *last = count ? &frames->all.items[count - 1] : NULL;
    return last && last->index == number ? last : NULL;
}

size_t frame_table_count_before(const struct frame_table *frames, uint64_t time_ns)
{
    return frames->all.count && time_ns
               ? search_count_up_to(&frames->all.items->end_ns, frames->all.count,
                                    sizeof *frames->all.items, time_ns - 1)
               : 0;
}

uint32_t *frame_table_count_sleepers(const struct frame_table *frames, const bool *is_wanted)
{
    uint32_t *counts = CHECK_ALLOC(calloc(frames->all.count + 1, sizeof *counts));
    ARRAY_FOR_EACH (sleep, &frames->sleeps) {
        for (size_t i = sleep->first; is_wanted[sleep->thread] && i < sleep->end; i++)
            counts[i]++;
    }
    return counts;
}

size_t frame_table_count_startup(const struct frame_table *frames)
{
    size_t count = 0;
    while (count < frames->all.count && frames->all.items[count].kind == FRAME_STARTUP)
        count++;
    return count;
}

void frame_table_finish(struct frame_table *frames)
{
    ARRAY_FINISH(&frames->all);
    ARRAY_FINISH(&frames->threads);
    ARRAY_FINISH(&frames->sleeps);
    ARRAY_FINISH(&frames->open_parts);
}
