/* The last frames, for the in-game panel. They are kept only while the panel is on. Any thread. */
#pragma once

#include "common/capture/records_cpu.h"
#include "common/capture/records_gpu.h"

enum {
    RECENT_FRAMES = 512,
    RECENT_RULE_STAGES = 32,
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

/* What stage rules made of `app` in the last window of the log, per frame and over all threads. */
struct recent_rule_stages {
    size_t count;
    struct recent_rule_stage {
        char name[64];
        uint64_t ns;
    } items[RECENT_RULE_STAGES];
};

struct recent {
    size_t count;
    struct recent_frame frames[RECENT_FRAMES]; /* that have ended, oldest first */
    struct recent_rule_stages rule_stages;
};

/* The parts of frame `index` may come in any order. */
void recent_frames_add_thread(uint64_t index, const struct thread_frame_record *thread);
void recent_frames_add_gpu(const struct gpu_spans_record *work);
void recent_frames_end(const struct frame_record *frame);

/* Ticker only: each thread's stages from rules, and then the end of their window. */
void recent_frames_add_rule_stage(const char *name, uint64_t ns);
void recent_frames_end_window(uint64_t frame_count);

void recent_frames_copy(struct recent *recent);
