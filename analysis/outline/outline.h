/*
 * The course of a run, from a quick first pass over its frames and slices. What is start-up or a
 * pause shows only in hindsight, and the collectors need to know it before they add anything up.
 */
#pragma once

#include "analysis/outline/gaps.h"
#include "analysis/outline/main_surface.h"
#include "analysis/outline/marks.h"
#include "analysis/outline/rests.h"
#include "analysis/outline/shown_work.h"
#include "analysis/outline/time_range.h"
#include "common/capture/hitch_rule.h"
#include "common/symbols/generated/code_blocks.h"

/* All zero is empty. */
struct outline {
    outline_frames frames;         /* the frame table's `all` has the same, once it is read */
    ARRAY(uint64_t) slice_ends_ns; /* a gap stands in the place of a slice */
    struct gaps gaps;
    struct marks marks;
    uint64_t stall_ns;
    bool has_exited;
    struct long_frames long_frames;
    struct shown_work work;
    struct surface_histories surfaces;
    struct code_blocks late_names;

    /* Filled by outline_update, as are the frames' kinds. Later records may change any of them. */
    size_t judged_frames;
    size_t startup_frames; /* the first ones */
    struct rests rests;
    ARRAY(struct time_span) pauses; /* in order; each is made of whole frames of FRAME_PAUSE */
    struct time_span tail;          /* from the last frame or gap to the end of the capture */
    bool is_revised; /* an update has moved the end of start-up, or changed `draws_on_change` */
    bool ends_frozen, ends_idle; /* in that time */
};

/* Takes any record. */
void outline_add(struct outline *outline, const struct record *record);
void outline_update(struct outline *outline);
void outline_finish(struct outline *outline);

/* The rhythm around a frame that counts. `index` is in `frames`. */
struct rhythm outline_rhythm_at(const struct outline *outline, size_t index);

/* Decodes a gap's record. The gap begins at `start_ns`, where the slices end, and may be empty. */
bool gap_record_follows(const struct record *record, uint64_t start_ns, struct gap *gap);

/* Decodes a frame's record. False unless it can follow `last`, which is NULL for the first. */
bool frame_record_follows(const struct record *record, const struct outline_frame *last,
                          struct frame_record *frame);

/* A frame that reaches into the gap before it is left out, since only a part of it is known. */
static inline bool frame_begins_in_gap(const struct frame_record *frame, uint64_t gap_end_ns)
{
    return frame->end_ns - frame->duration_ns < gap_end_ns;
}

/* Of the last slice or gap. */
static inline uint64_t outline_end_ns(const struct outline *outline)
{
    size_t count = outline->slice_ends_ns.count;
    return count ? outline->slice_ends_ns.items[count - 1] : 0;
}

/* Whether no gap lies between the frames at these indices. */
static inline bool outline_same_part(const struct outline *outline, size_t first, size_t second)
{
    return outline->frames.items[first].part == outline->frames.items[second].part;
}
