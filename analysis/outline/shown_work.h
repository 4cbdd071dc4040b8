/*
 * Gives each frame the draws and bytes that it shows. Without a frame_work_record, all that is
 * known is what was recorded during it, and a thread that does not present may be frames ahead.
 */
#pragma once

#include "analysis/outline/outline_frame.h"
#include "common/capture/records_cpu.h"

enum amount_kind {
    AMOUNT_DRAWS,
    AMOUNT_UPLOAD_BYTES,
    AMOUNT_READBACK_BYTES,
    AMOUNT_COUNT,
};

struct recorded_work {
    uint64_t amounts[AMOUNT_COUNT];
    uint64_t ahead[AMOUNT_COUNT]; /* recorded by the frame's end, and shown only later */
};

/* All zero is empty. */
struct shown_work {
    /* Of the frame in progress. */
    uint64_t open[AMOUNT_COUNT];
    bool has_record;
    uint32_t drawing_thread;
    uint64_t most_draws;

    bool uses_vulkan;
    bool is_drawn_elsewhere; /* the latest draws were not the presenting thread's */
    size_t first_estimated;  /* the frame at which `recorded` begins */
    ARRAY(struct recorded_work) recorded;
};

void shown_work_add_thread(struct shown_work *work, const struct thread_frame_record *part);
void shown_work_add_record(struct shown_work *work, const struct frame_work_record *record);

/* Fills the last of `frames`, which `presenter` has just ended. */
void shown_work_end_frame(struct shown_work *work, outline_frames *frames, uint32_t presenter);

/* Estimates anew from frame `first` on. A frame's estimate rests on SHOWN_WORK_REACH later ones. */
void shown_work_estimate(struct shown_work *work, outline_frames *frames, size_t first);
/* Forgets the frame in progress. */
void shown_work_restart(struct shown_work *work);
void shown_work_finish(struct shown_work *work);

enum {
    SHOWN_WORK_REACH = 9,
    SHOWN_WORK_MOST_AHEAD = 2, /* frames, as with three in flight */
};
