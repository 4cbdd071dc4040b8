/*
 * The course of a run, from a quick first pass over its frames and slices. What is start-up or a
 * pause shows only in hindsight, and the collectors need to know it before they add anything up.
 */
#pragma once

#include "common/capture/reader.h"
#include "common/capture/records_cpu.h"
#include "common/util/array.h"

enum frame_kind {
    FRAME_NORMAL,
    FRAME_STARTUP,
    FRAME_HITCH,
    FRAME_PAUSE,
};

struct outline_frame {
    uint64_t number;
    uint64_t end_ns, duration_ns;
    uint32_t draws; /* that it shows */
    enum frame_kind kind;
};

struct time_span {
    uint64_t start_ns, end_ns;
};

/* All zero is empty. */
struct outline {
    ARRAY(struct outline_frame) frames; /* the frame table's `all` has the same, once it is read */
    ARRAY(uint64_t) slice_ends_ns;
    uint64_t stall_ns;
    uint64_t open_draws; /* in the frame in progress */
    bool has_frame_work; /* that frame has had its frame_work_record */

    /* Filled by outline_update, as are the frames' kinds. */
    size_t settled_frames;          /* whose kind later records are not expected to change */
    size_t startup_frames;          /* the first ones */
    ARRAY(struct time_span) pauses; /* in order; each is made of whole frames of FRAME_PAUSE */
};

/* Takes any record. */
void outline_add(struct outline *outline, const struct record *record);
void outline_update(struct outline *outline);
void outline_finish(struct outline *outline);

/* Decodes a frame's record. False unless it can follow `last`, which is NULL for the first. */
bool frame_record_follows(const struct record *record, const struct outline_frame *last,
                          struct frame_record *frame);
