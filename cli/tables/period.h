/* The time that a table covers, and the figures that describe it as a whole. */
#pragma once

#include "analysis/interval_deltas.h"
#include "cli/ui/format.h"

struct amount {
    double count, ms;
};

struct period {
    const struct profile *profile;
    bool is_whole; /* else it is one window */
    uint64_t start_ns, end_ns;
    double seconds, fps;
    size_t frame_count;
    uint64_t gpu_busy_ns; /* or NOT_MEASURED */

    /* Only in a period that is made of windows. */
    struct spread frame_ms, cpu_ms, gpu_ms;
    const struct verdict *verdict;      /* NULL until the window has one */
    const struct counter_sum *counters; /* or NULL */
    size_t first_window;
    size_t frames_end;                   /* the index after its last frame */
    size_t first_thread, threads_end;    /* in the profile's window_threads */
    struct call_sum stages[STAGE_COUNT]; /* count, self_ns and bytes, over all threads */

    /* Only in top. Its rows come from these, since the profile has only totals. */
    const struct interval_deltas *deltas;
    struct amount *amounts; /* by series */
    bool *is_light;         /* by thread: its calls were sampled, not timed */
};

/* The range that the profile was asked for. */
struct period period_of_run(const struct profile *profile);
struct period period_of_window(const struct profile *profile, size_t index);

/* The run so far, as its first `count` windows. There must be one. */
struct period period_of_windows(const struct profile *profile, size_t count);

/* The run or a window as one thread saw it: only the time that it lived counts. */
struct period period_of_thread(const struct period *period, const struct thread_sum *sum);

/* Each is NAN for NOT_MEASURED, and where there is nothing to divide by. */
double period_per_second(const struct period *period, uint64_t count);
double period_per_frame(const struct period *period, uint64_t count);
double period_share(const struct period *period, uint64_t ns);

struct pipeline_counts {
    uint64_t created, first_used;
};

struct pipeline_counts count_pipelines(const struct profile *profile, uint64_t start_ns,
                                       uint64_t end_ns);

static inline double fps_of(double frame_ms)
{
    return ratio_of(1000, frame_ms);
}
