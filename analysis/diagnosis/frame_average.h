/* The mean of some frames: what each thread and the GPU do in one of them. All zero is empty. */
#pragma once

#include "analysis/model/model.h"

enum {
    FRAMES_IN_FLIGHT = 4 /* how many frames later one may wait for a frame's GPU work */
};

/* The scheduler's times are NAN if they were not measured. */
struct thread_average {
    uint32_t thread; /* an index in cpu_profile's threads */
    bool light;
    double running_ms, runnable_ms, working_ms;
    double stage_ms[STAGE_COUNT];
    double draws, upload_bytes, readback_bytes;
};

struct frame_average {
    size_t count, gpu_count;
    double ms;
    double gpu_ms;                              /* once divided, NAN if it was not measured */
    double draws, upload_bytes, readback_bytes; /* that it shows, whenever they were recorded */
    bool work_is_estimated;
    ARRAY(struct thread_average) threads;
    struct map threads_by_index;
};

/* `frame` points into the frame table. */
void frame_average_add_frame(struct frame_average *average, const struct model *model,
                             const struct frame *frame);
void frame_average_add(struct frame_average *average, const struct frame_average *part);

/* Turns the sums into means. Nothing may be added after it. */
void frame_average_divide(struct frame_average *average);
void frame_average_finish(struct frame_average *average);

/* Once it is divided. A thread without a part in it was blocked in `app` throughout. */
struct thread_average frame_average_thread(const struct frame_average *average, uint32_t thread);

/* The sum of all its threads. */
struct thread_average frame_average_total(const struct frame_average *average);
