#include "analysis/outline/outline.h"

#include "common/capture/hitch_rule.h"
#include "common/capture/records_run.h"
#include "common/util/checked_alloc.h"

enum {
    FEWEST_NEIGHBOURS = 3
};

bool frame_record_follows(const struct record *record, const struct outline_frame *last,
                          struct frame_record *frame)
{
    if (!record_decode(record, frame_record_code, frame) || frame->duration_ns > frame->end_ns)
        return false;
    return !last ||
           (frame->index > last->number && frame->end_ns - frame->duration_ns >= last->end_ns);
}

static void add_frame(struct outline *outline, const struct record *record)
{
    size_t count = outline->frames.count;
    struct frame_record frame;
    if (!frame_record_follows(record, count ? &outline->frames.items[count - 1] : NULL, &frame))
        return;
    CHECK_ALLOC(ARRAY_PUSH(&outline->frames,
                           (struct outline_frame){frame.index, frame.end_ns, frame.duration_ns,
                                                  (uint32_t)outline->open_draws}));
    outline->open_draws = 0;
    outline->has_frame_work = false;
}

static void add_thread_frame(struct outline *outline, const struct record *record)
{
    struct thread_frame_record part;
    if (!outline->has_frame_work && record_decode(record, thread_frame_record_code, &part))
        outline->open_draws +=
            draws_of(part.stages[STAGE_DRAW].count, part.stages[STAGE_DRAW].bytes);
}

static void add_frame_work(struct outline *outline, const struct record *record)
{
    struct frame_work_record work;
    if (!record_decode(record, frame_work_record_code, &work))
        return;
    outline->open_draws = work.draws;
    outline->has_frame_work = true;
}

static void add_slice(struct outline *outline, const struct record *record)
{
    size_t count = outline->slice_ends_ns.count;
    struct slice_record slice;
    if (record_decode(record, slice_record_code, &slice) &&
        (count == 0 || slice.end_ns >= outline->slice_ends_ns.items[count - 1]))
        CHECK_ALLOC(ARRAY_PUSH(&outline->slice_ends_ns, slice.end_ns));
}

void outline_add(struct outline *outline, const struct record *record)
{
    struct process_record process;
    if (record->kind == RECORD_FRAME)
        add_frame(outline, record);
    else if (record->kind == RECORD_THREAD_FRAME)
        add_thread_frame(outline, record);
    else if (record->kind == RECORD_FRAME_WORK)
        add_frame_work(outline, record);
    else if (record->kind == RECORD_SLICE)
        add_slice(outline, record);
    else if (record->kind == RECORD_PROCESS && record_decode(record, process_record_code, &process))
        outline->stall_ns = process.stall_ns;
}

/* It is slow beside the median if it is beside more than half, which is quicker to find out. */
static bool is_slow(const struct outline *outline, size_t index)
{
    const struct outline_frame *frames = outline->frames.items;
    if (frames[index].duration_ns < HITCH_MIN_EXCESS_NS)
        return false;
    size_t count = 0, faster = 0;
    size_t end = MIN(index + HITCH_NEIGHBOURS + 1, outline->frames.count);
    for (size_t i = subtract_or_zero(index, HITCH_NEIGHBOURS); i < end; i++) {
        if (frames[i].number == 0)
            continue;
        count += i != index;
        faster +=
            frame_is_hitch(frames[index].duration_ns, frames[i].duration_ns, outline->stall_ns);
    }
    return count >= FEWEST_NEIGHBOURS && faster > count / 2;
}

/* Start-up goes on while every frame is slow, or the next one is. */
static enum frame_kind classify(const struct outline *outline, size_t index)
{
    if (outline->frames.items[index].number == 0)
        return FRAME_STARTUP;
    bool follows_startup = index > 0 && index < HITCH_NEIGHBOURS &&
                           outline->frames.items[index - 1].kind == FRAME_STARTUP;
    if (is_slow(outline, index))
        return follows_startup ? FRAME_STARTUP : FRAME_HITCH;
    if (follows_startup && index + 1 < outline->frames.count && is_slow(outline, index + 1))
        return FRAME_STARTUP;
    return FRAME_NORMAL;
}

void outline_update(struct outline *outline)
{
    for (size_t i = outline->settled_frames; i < outline->frames.count; i++)
        outline->frames.items[i].kind = classify(outline, i);
    outline->settled_frames = subtract_or_zero(outline->frames.count, HITCH_NEIGHBOURS + 1);
    outline->startup_frames = 0;
    while (outline->startup_frames < outline->frames.count &&
           outline->frames.items[outline->startup_frames].kind == FRAME_STARTUP)
        outline->startup_frames++;
}

void outline_finish(struct outline *outline)
{
    ARRAY_FINISH(&outline->frames);
    ARRAY_FINISH(&outline->slice_ends_ns);
    ARRAY_FINISH(&outline->pauses);
}
