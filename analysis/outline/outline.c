#include "analysis/outline/outline.h"

#include "analysis/outline/startup.h"
#include "common/capture/records_run.h"
#include "common/symbols/generated/late_names.h"
#include "common/util/checked_alloc.h"

/* A program that exits by itself may take a while to tidy up. */
#define SHORTEST_FREEZE_NS NS_PER_S
#define SHORTEST_FREEZE_BEFORE_EXIT_NS (2 * NS_PER_S)

enum {
    FREEZE_FRAMES = 3, /* it lasts as long as this many of the slower ones before it */
    LAST_FRAMES = 8,
    MOST_SKIPPED = 4 * HITCH_REACH,
    JUDGED_TOGETHER = 128,
};

bool frame_record_follows(const struct record *record, const struct outline_frame *last,
                          struct frame_record *frame)
{
    if (!record_decode(record, frame_record_code, frame) || frame->duration_ns > frame->end_ns)
        return false;
    return !last ||
           (frame->index > last->number && frame->end_ns - frame->duration_ns >= last->end_ns);
}

bool gap_record_follows(const struct record *record, uint64_t start_ns, struct gap *gap)
{
    struct gap_record given;
    if (!record_decode(record, gap_record_code, &given) ||
        given.start_ns + given.duration_ns >= CAPTURE_TIME_LIMIT_NS)
        return false;
    *gap = (struct gap){start_ns, MAX(given.start_ns + given.duration_ns, start_ns),
                        given.reason == GAP_PAUSED ? GAP_PAUSED : GAP_NOT_KEPT};
    return true;
}

static void restart_frame(struct outline *outline, uint64_t time_ns)
{
    long_frames_restart(&outline->long_frames, time_ns);
    shown_work_restart(&outline->work);
}

static void add_gap(struct outline *outline, const struct record *record)
{
    struct gap gap;
    if (!gap_record_follows(record, outline_end_ns(outline), &gap) || gap.start_ns == gap.end_ns)
        return;
    gaps_add(&outline->gaps, gap);
    CHECK_ALLOC(ARRAY_PUSH(&outline->slice_ends_ns, gap.end_ns));
    restart_frame(outline, gap.end_ns);
}

static void add_frame(struct outline *outline, const struct record *record)
{
    size_t count = outline->frames.count;
    struct frame_record frame;
    if (!frame_record_follows(record, count ? &outline->frames.items[count - 1] : NULL, &frame))
        return;
    if (frame_begins_in_gap(&frame, gaps_end_ns(&outline->gaps))) {
        restart_frame(outline, MAX(frame.end_ns, gaps_end_ns(&outline->gaps)));
        return;
    }
    CHECK_ALLOC(ARRAY_PUSH(&outline->frames,
                           (struct outline_frame){frame.index, frame.end_ns, frame.duration_ns,
                                                  .part = (uint32_t)outline->gaps.all.count}));
    long_frames_end_frame(&outline->long_frames, &frame);
    shown_work_end_frame(&outline->work, &outline->frames, frame.thread);
}

static void add_slice(struct outline *outline, const struct record *record)
{
    struct slice_record slice;
    if (record_decode(record, slice_record_code, &slice) && slice.end_ns >= outline_end_ns(outline))
        CHECK_ALLOC(ARRAY_PUSH(&outline->slice_ends_ns, slice.end_ns));
}

void outline_add(struct outline *outline, const struct record *record)
{
    union {
        struct thread_frame_record part;
        struct frame_work_record work;
        struct surface_record surface;
        struct command_record command;
        struct process_record process;
        struct mark_record mark;
        struct end_record end;
        struct second_record second;
    } as;

    if (record->kind == RECORD_FRAME) {
        add_frame(outline, record);
    } else if (record->kind == RECORD_SLICE) {
        add_slice(outline, record);
    } else if (record->kind == RECORD_THREAD_FRAME &&
               record_decode(record, thread_frame_record_code, &as)) {
        long_frames_add_thread(&outline->long_frames, &as.part);
        shown_work_add_thread(&outline->work, &as.part);
    } else if (record->kind == RECORD_FRAME_WORK &&
               record_decode(record, frame_work_record_code, &as)) {
        shown_work_add_record(&outline->work, &as.work);
    } else if (record->kind == RECORD_SURFACE && record_decode(record, surface_record_code, &as)) {
        surface_histories_add(&outline->surfaces, &as.surface, outline->frames.count);
    } else if (record->kind == RECORD_COMMAND && record_decode(record, command_record_code, &as)) {
        outline->work.uses_vulkan |= as.command.api == API_VULKAN;
    } else if (record->kind == RECORD_PROCESS && record_decode(record, process_record_code, &as)) {
        outline->stall_ns = as.process.stall_ns;
    } else if (record->kind == RECORD_GAP) {
        add_gap(outline, record);
    } else if (record->kind == RECORD_MARK && record_decode(record, mark_record_code, &as)) {
        marks_add(&outline->marks, as.mark);
    } else if (record->kind == RECORD_SECOND && record_decode(record, second_record_code, &as)) {
        gaps_add_second(&outline->gaps, &as.second);
    } else if (record->kind == RECORD_LATE_NAME) {
        late_names_add(&outline->late_names, record);
    } else if (record->kind == RECORD_END && record_decode(record, end_record_code, &as)) {
        outline->has_exited = as.end.reason != END_SAVED;
    } else {
        long_frames_add(&outline->long_frames, record);
    }
}

/* The lengths of the frames around one, which is at HITCH_REACH in `ns`. */
struct neighbourhood {
    uint64_t ns[2 * HITCH_REACH + 1];
    size_t first, end;
};

static bool is_neighbour(const struct outline_frame *frame, const struct outline_frame *of)
{
    return frame->part == of->part && frame->kind != FRAME_PAUSE && !frame->awaits_change;
}

static void gather(struct neighbourhood *around, const struct outline *outline, size_t index)
{
    const struct outline_frame *frames = outline->frames.items;
    size_t oldest = MAX(outline->startup_frames, (size_t)subtract_or_zero(index, MOST_SKIPPED));
    size_t end = MIN(index + MOST_SKIPPED, outline->frames.count);
    around->ns[HITCH_REACH] = frames[index].duration_ns;
    around->first = HITCH_REACH;
    around->end = HITCH_REACH + 1;
    for (size_t i = index; i > oldest && around->first > 0; i--) {
        if (is_neighbour(&frames[i - 1], &frames[index]))
            around->ns[--around->first] = frames[i - 1].duration_ns;
    }
    for (size_t i = index + 1; i < end && around->end < COUNT_OF(around->ns); i++) {
        if (is_neighbour(&frames[i], &frames[index]))
            around->ns[around->end++] = frames[i].duration_ns;
    }
}

struct rhythm outline_rhythm_at(const struct outline *outline, size_t index)
{
    struct neighbourhood around;
    gather(&around, outline, index);
    return hitch_rule_rhythm(around.ns + around.first, around.end - around.first,
                             HITCH_REACH - around.first, outline->stall_ns);
}

/* Of all that can be neighbours of the JUDGED_TOGETHER frames from `first`. */
static uint64_t shortest_around_ns(const struct outline *outline, size_t first)
{
    uint64_t ns = UINT64_MAX;
    size_t end = MIN(first + JUDGED_TOGETHER + MOST_SKIPPED, outline->frames.count);
    for (size_t i = (size_t)subtract_or_zero(first, MOST_SKIPPED); i < end; i++)
        ns = MIN(ns, outline->frames.items[i].duration_ns);
    return ns;
}

/* A frame that is not slow even beside the shortest one needs no closer look. */
static bool is_hitch(const struct outline *outline, size_t index, uint64_t shortest_ns)
{
    const struct outline_frame *frame = &outline->frames.items[index];
    if (!frame_is_hitch(frame->duration_ns, shortest_ns, outline->stall_ns) || frame->awaits_change)
        return false;
    /* Where the program draws only on change, a frame is late only if something held it up. */
    if (rests_is_in_stretch(&outline->rests, index)) {
        const struct long_frame *evidence = long_frames_find(&outline->long_frames, index);
        if (!evidence || long_frame_is_restful(evidence))
            return false;
    }
    struct neighbourhood around;
    gather(&around, outline, index);
    return hitch_rule_is_hitch(around.ns + around.first, around.end - around.first,
                               HITCH_REACH - around.first, outline->stall_ns);
}

static void judge_frames(struct outline *outline, size_t first)
{
    uint64_t shortest_ns = 0;
    for (size_t i = first; i < outline->frames.count; i++) {
        if ((i - first) % JUDGED_TOGETHER == 0)
            shortest_ns = shortest_around_ns(outline, i);
        struct outline_frame *frame = &outline->frames.items[i];
        if (i < outline->startup_frames)
            frame->kind = FRAME_STARTUP;
        else if (frame->kind != FRAME_PAUSE)
            frame->kind = is_hitch(outline, i, shortest_ns) ? FRAME_HITCH : FRAME_NORMAL;
    }
}

/* Whether steady play follows the start-up from which the rests were found. */
static bool gets_going(const struct outline *outline, size_t startup)
{
    const struct rests *rests = &outline->rests;
    size_t steady_end = startup + HITCH_NEIGHBOURS;
    return !rests->draws_on_change && steady_end <= outline->frames.count &&
           (rests->stretches.count == 0 || rests->stretches.items[0].first >= steady_end);
}

/* The gaps of a program that draws only on change look like loading, but are its steady state. */
static size_t find_startup_and_rests(struct outline *outline)
{
    struct rests *rests = &outline->rests;
    const struct long_frames *long_frames = &outline->long_frames;
    size_t startup = startup_count_frames(&outline->frames, long_frames, outline->stall_ns);
    size_t of_others = main_surface_frames_before(&outline->surfaces);
    if (of_others > 0 && of_others >= startup) {
        startup = MIN(of_others + 1, outline->frames.count);
        rests_find(rests, &outline->frames, long_frames, &outline->gaps.time, startup);
        return startup;
    }
    size_t first_rest = startup;
    ARRAY_FOR_EACH (frame, &long_frames->all) {
        if (frame->index >= first_rest)
            break;
        if (frame->index > 0 && long_frame_is_restful(frame))
            first_rest = (size_t)frame->index;
    }

    rests_find(rests, &outline->frames, long_frames, &outline->gaps.time, startup);
    if (first_rest == startup || gets_going(outline, startup))
        return startup;
    rests_find(rests, &outline->frames, long_frames, &outline->gaps.time, first_rest);
    if (rests->draws_on_change)
        return first_rest;
    rests_find(rests, &outline->frames, long_frames, &outline->gaps.time, startup);
    return startup;
}

/* Returns the first frame that changed, or `unchanged`. */
static size_t mark_rests(struct outline *outline, size_t unchanged)
{
    outline->pauses.count = 0;
    for (size_t i = 0; i < outline->long_frames.all.count; i++) {
        const struct long_frame *evidence = &outline->long_frames.all.items[i];
        struct outline_frame *frame = &outline->frames.items[evidence->index];
        enum rest rest = outline->rests.of_long_frames.items[i];
        if ((frame->kind == FRAME_PAUSE) != (rest == REST_PAUSE) ||
            frame->awaits_change != (rest == REST_AWAITS_CHANGE)) {
            frame->kind = rest == REST_PAUSE ? FRAME_PAUSE : FRAME_NORMAL;
            frame->awaits_change = rest == REST_AWAITS_CHANGE;
            unchanged = MIN(unchanged, (size_t)evidence->index);
        }
        if (rest != REST_PAUSE)
            continue;
        size_t count = outline->pauses.count;
        if (count > 0 && outline->pauses.items[count - 1].end_ns == evidence->start_ns)
            outline->pauses.items[count - 1].end_ns = evidence->end_ns;
        else
            CHECK_ALLOC(ARRAY_PUSH(&outline->pauses,
                                   (struct time_span){evidence->start_ns, evidence->end_ns}));
    }
    return unchanged;
}

static void set_tail(struct outline *outline)
{
    struct long_frame *open = &outline->long_frames.open;
    open->end_ns = MAX(open->start_ns, outline_end_ns(outline));
    outline->tail = (struct time_span){open->start_ns, open->end_ns};
}

static bool is_frozen(const struct outline *outline)
{
    uint64_t ns = outline->tail.end_ns - outline->tail.start_ns;
    if (outline->frames.count == 0 || outline->ends_idle ||
        ns < (outline->has_exited ? SHORTEST_FREEZE_BEFORE_EXIT_NS : SHORTEST_FREEZE_NS))
        return false;
    size_t count = outline->frames.count - outline->startup_frames, as_slow = 0;
    for (size_t age = 0; age < MIN(count, LAST_FRAMES); age++) {
        const struct outline_frame *frame = &outline->frames.items[outline->frames.count - 1 - age];
        as_slow += frame->kind == FRAME_NORMAL && !frame->awaits_change &&
                   FREEZE_FRAMES * frame->duration_ns > ns;
    }
    /* One may have been a hitch. */
    return as_slow < (count == 1 ? 1 : 2);
}

void outline_update(struct outline *outline)
{
    marks_update(&outline->marks);
    set_tail(outline);
    bool drew_on_change = outline->rests.draws_on_change;
    size_t startup = find_startup_and_rests(outline);
    outline->is_revised |=
        outline->judged_frames > 0 &&
        (startup != outline->startup_frames || drew_on_change != outline->rests.draws_on_change);
    size_t unchanged = startup == outline->startup_frames ? outline->judged_frames : 0;
    outline->startup_frames = startup;
    unchanged = mark_rests(outline, unchanged);
    judge_frames(outline, (size_t)subtract_or_zero(unchanged, MOST_SKIPPED));
    shown_work_estimate(&outline->work, &outline->frames,
                        (size_t)subtract_or_zero(outline->judged_frames, SHOWN_WORK_REACH));
    outline->judged_frames = outline->frames.count;

    outline->ends_idle =
        outline->rests.of_long_frames.items[outline->long_frames.all.count] == REST_AWAITS_CHANGE;
    outline->ends_frozen = is_frozen(outline);
}

void outline_finish(struct outline *outline)
{
    ARRAY_FINISH(&outline->frames);
    ARRAY_FINISH(&outline->slice_ends_ns);
    gaps_finish(&outline->gaps);
    marks_finish(&outline->marks);
    ARRAY_FINISH(&outline->pauses);
    long_frames_finish(&outline->long_frames);
    shown_work_finish(&outline->work);
    surface_histories_finish(&outline->surfaces);
    code_blocks_finish(&outline->late_names);
    rests_finish(&outline->rests);
}
