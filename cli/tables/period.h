/* The time that a table covers, and the figures that describe it as a whole. */
#pragma once

#include "analysis/interval_deltas.h"
#include "cli/ui/format.h"

struct amount {
    double count, ms;
};

struct period {
    const struct profile *profile;
    bool is_whole;    /* else it is one window */
    enum scope scope; /* of the profile's sums that belong to it */
    bool is_ordinary; /* it also leaves out hitches, and has only the threads' sums */
    uint64_t start_ns, end_ns;
    const struct time_range *range; /* NULL for all between those two */
    double seconds, fps;
    double frame_count;   /* what a figure per frame is divided by, or NAN if that would mislead */
    uint64_t gpu_busy_ns; /* or NOT_MEASURED */

    /* Only in a period that is made of windows. */
    struct spread frame_ms, cpu_ms, gpu_ms;
    const struct verdict *verdict; /* NULL until the window has one */
    size_t first_window;
    size_t frames_end;                   /* the index after its last frame */
    size_t first_thread, threads_end;    /* in the profile's window_threads */
    struct call_sum stages[STAGE_COUNT]; /* over all threads */

    const struct gap *gap; /* that it lies in, and then it has only the spreads; or NULL */

    /* Only in top. Its rows come from these, since the profile has only totals. */
    const struct interval_deltas *deltas;
    struct amount *amounts;     /* by series */
    struct thread_sum *threads; /* by their index in the profile */
};

/* The range that the profile was asked for. */
struct period period_of_run(const struct profile *profile);

/* That without start-up and pauses, by whole frames or whole slices. With none it is the run. */
struct period period_of_steady_frames(const struct profile *profile);
struct period period_of_steady_slices(const struct profile *profile);
struct period period_of_ordinary_frames(const struct profile *profile);

struct period period_of_window(const struct profile *profile, size_t index);

/* Adds to the sums of a period that is made of windows. */
void period_add_window(struct period *period, size_t index);

/* The draws that the frames show which end in it, or NAN if they were not counted. */
double period_shown_draws(const struct period *period);

/* A table should say so. */
bool period_includes_startup(const struct period *period);

/* It lives to the end of the block. */
#define PERIOD_RANGE(period) \
    ((period)->range ? (period)->range : &TIME_RANGE((period)->start_ns, (period)->end_ns))

/* The run or a window as one thread saw it: only the time that it lived counts. */
struct period period_of_thread(const struct period *period, const struct thread_sum *sum);

/* Each is NAN for NOT_MEASURED, and where there is nothing to divide by. */
double period_per_second(const struct period *period, uint64_t count);
double period_per_frame(const struct period *period, uint64_t count);
double period_share(const struct period *period, uint64_t ns);

struct pipeline_counts {
    uint64_t created;
    uint64_t first_used; /* or NOT_MEASURED */
};

struct pipeline_counts count_pipelines(const struct profile *profile,
                                       const struct time_range *range);

/* A figure that rests on the calls of a stage, or NAN if those have no wrapper. */
static inline double if_wrapped(const struct profile *profile, enum stage stage, double figure)
{
    return run_info_wraps(&profile->run, stage) ? figure : NAN;
}

static inline double fps_of(double frame_ms)
{
    return ratio_of(1000, frame_ms);
}
