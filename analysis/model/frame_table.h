/* Every frame of a capture, with each thread's part in it. */
#pragma once

#include "analysis/model/cpu.h"
#include "analysis/model/units.h"
#include "analysis/outline/outline.h"

/* By this long after a moment, its GPU times and samples are in the capture. */
#define SETTLING_NS (2 * NS_PER_S)

/* Floats keep an hour of frames small. NAN is not measured. */
struct frame_thread {
    uint32_t thread; /* an index in cpu_profile's threads */
    bool light;
    float running_ms, runnable_ms, working_ms;
    float stage_ms[STAGE_COUNT];
    uint32_t draws;
    uint64_t upload_bytes, readback_bytes;
};

struct frame {
    uint64_t index;
    uint64_t end_ns;
    uint64_t duration_ns;
    uint64_t cpu_ns; /* or NOT_MEASURED */
    uint32_t presenter;
    uint32_t thread_count;
    size_t first_thread; /* in `threads` */
    enum frame_kind kind;
};

/*
 * Frames that a thread slept through, between two that it has a part in. It has none in them, and
 * spent them in `app`: a sum of stages by frame has to add that time.
 */
struct frame_sleep {
    uint32_t thread;
    size_t first, end; /* indices in `all` */
};

struct frame_statistics {
    struct spread ms;
    double p50_ms, p99_ms;
    double slowest_percent_ms; /* the mean of the slowest 1%, which the "1% low" is the rate of */
};

struct frame_table {
    ARRAY(struct frame) all; /* in order; `index` skips what was dropped or is in a gap */
    ARRAY(struct frame_thread) threads;
    ARRAY(struct frame_sleep) sleeps;
    size_t settled_threads;                       /* the rest belong to the frame in progress */
    ARRAY(struct thread_frame_record) open_parts; /* that rest, in full */

    size_t first, count;                 /* the range, in `all` */
    size_t settled_frames;               /* whose kind can no longer change */
    size_t settled_windows;              /* whose frames and GPU times have all come */
    size_t spread_frames, spread_sleeps; /* those that the stages' frame_ms have seen */

    /* Filled by profile_update. They leave out start-up. */
    struct frame_statistics time, cpu, gpu;
};

bool frame_table_add(struct frame_table *frames, struct cpu_profile *cpu,
                     const struct collector_context *context, const struct record *record);

/* Forgets the parts of the frame in progress. */
void frame_table_restart(struct frame_table *frames);
void frame_table_finish(struct frame_table *frames);

/* NULL if the capture lacks it. */
const struct frame *frame_table_find(const struct frame_table *frames, uint64_t number);

/* How many frames of `all` end before this moment. */
size_t frame_table_count_before(const struct frame_table *frames, uint64_t time_ns);

/* For each frame of `all`, how many of the wanted threads slept through it. The caller frees it. */
uint32_t *frame_table_count_sleepers(const struct frame_table *frames, const bool *is_wanted);

/* The first frames, until they come at a normal rate. */
size_t frame_table_count_startup(const struct frame_table *frames);

static inline uint64_t frame_start_ns(const struct frame *frame)
{
    return frame->end_ns - frame->duration_ns;
}
