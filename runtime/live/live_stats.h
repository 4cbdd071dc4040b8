/*
 * The figures that are shown while the program runs: by window for the log, and by frame for the
 * in-game panel. Any thread, but not the draw path.
 */
#pragma once

#include "common/capture/records_cpu.h"
#include "common/capture/records_gpu.h"
#include "common/os/thread.h"

enum {
    RECENT_FRAMES = 512,
    LIVE_RULE_STAGES = 32,
};

/* The parts of `app` that stage rules claimed. The names live as long as the process. */
struct rule_stages {
    size_t count;
    struct rule_stage {
        const char *name;
        uint64_t ns;
    } items[LIVE_RULE_STAGES];
};

/* One thread in one window. The ticker adds its slices. */
struct thread_window {
    struct frame_stage stages[STAGE_COUNT];
    bool light;
    bool saw_begin; /* the thread was there when the window began */
};

/* The frames and the GPU's work in one window, or in one second. */
struct window_totals {
    uint64_t frame_count;
    uint64_t timed_count; /* without frame 0, which holds the start-up */
    uint64_t hitch_count; /* judged by the frames before each, and only with --keep */
    uint64_t frame_ns, longest_frame_ns;
    uint64_t cpu_count, cpu_ns;
    uint64_t gpu_span_count, gpu_ns;
};

struct recent_frame {
    uint64_t index;
    uint64_t duration_ns;
    uint64_t cpu_ns;                /* or NOT_MEASURED */
    uint64_t gpu_ns;                /* NOT_MEASURED until some of its work has been collected */
    uint64_t stage_ns[STAGE_COUNT]; /* over all threads; `app` is that of the busiest alone */
    bool light;                     /* some stage times are sampled */
    uint64_t upload_bytes;

    /* Of the thread that `cpu_ns` is of. Its calls are those outside waits and presents. */
    uint64_t busiest_calls_ns, busiest_runnable_ns;
    uint64_t call_wait_ns; /* the longest that any thread is known to have waited in calls */
    uint64_t gpu_covered_until_ns;
    uint64_t longest_working_ns;
};

struct recent {
    size_t count;
    struct recent_frame frames[RECENT_FRAMES]; /* that have ended, oldest first */
    struct rule_stages rule_stages; /* in the last window, per frame, with the rest of `app` */
    uint64_t refresh_ns;            /* the shortest frame that vsync allows, or 0 if not known */
};

/* The parts of a frame may come in any order. */
void live_stats_add_thread_frame(uint64_t index, const struct thread_frame_record *thread);
void live_stats_add_gpu(const struct gpu_spans_record *work);
void live_stats_add_frame(const struct frame_record *frame);
void live_stats_set_refresh(uint64_t refresh_ns);

/* From the sampler. `stage` is the number of `name` in the rules. */
void live_stats_add_rule_time(os_thread_id tid, uint32_t stage, const char *name, uint64_t ns);

/*
 * Ticker only, at the end of a window: first for each thread, then once. The first moves what rules
 * claimed out of the thread's `app`, and returns false if the thread was not in the API.
 */
bool live_stats_end_thread_window(os_thread_id tid, struct thread_window *window,
                                  struct rule_stages *rules);
struct window_totals live_stats_end_window(void);

/* Ticker only. Seconds need not be windows, which --interval sets. */
struct window_totals live_stats_end_second(void);

void live_stats_copy_recent(struct recent *recent);
