/* The last frames, for the in-game panel. They are kept only while the panel is on. Any thread. */
#pragma once

#include "capture/records_cpu.h"
#include "capture/records_gpu.h"

enum {
    RECENT_FRAMES = 256
};

struct recent_frame {
    uint64_t index;
    uint64_t duration_ns;
    uint64_t cpu_ns;                /* or NOT_MEASURED */
    uint64_t gpu_ns;                /* NOT_MEASURED until some of its work has been collected */
    uint64_t stage_ns[STAGE_COUNT]; /* over all threads; `app` is that of the busiest alone */
    bool light;                     /* some stage times are sampled */
    uint64_t gpu_covered_until_ns;
    uint64_t longest_working_ns;
};

/* The parts of frame `index` may come in any order. */
void recent_frames_add_thread(uint64_t index, const struct thread_frame_record *thread);
void recent_frames_add_gpu(const struct gpu_spans_record *work);
void recent_frames_end(const struct frame_record *frame);

/* Copies the frames that have ended, oldest first, and returns their number. */
size_t recent_frames_copy(struct recent_frame frames[RECENT_FRAMES]);
