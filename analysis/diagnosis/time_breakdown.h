/* Divides a mean frame into work, waits that the GPU explains, and the rest. All in ms a frame. */
#pragma once

#include "analysis/diagnosis/window_summary.h"

struct thread_breakdown {
    const char *name; /* NULL if there is no such thread */
    uint32_t tid;
    const struct thread_average *average; /* NULL for a thread that does not call the API */

    /* Work includes the wait for a core, which is also given alone. */
    double app_ms, driver_ms, runnable_ms;
    double gpu_wait_ms;
    double api_idle_ms; /* blocked inside calls, beyond gpu_wait_ms */
    double app_idle_ms; /* blocked outside them */
    double asleep_ms;   /* the part of that which samples show to be sleep */
};

struct time_breakdown {
    double frame_ms;
    double gpu_ms;                   /* as far as it can be the limit; or NAN */
    struct thread_breakdown busiest; /* of those that call the API: by work */
    struct thread_breakdown fullest; /* by work and gpu_wait_ms */
    struct thread_breakdown waiter;  /* by time blocked inside calls */
    struct thread_breakdown sleeper; /* by asleep_ms, among those that draw or present */
    struct thread_breakdown non_api; /* the busiest without API calls; its work is app_ms */
    double app_ms, driver_ms;        /* of all that call the API */
    bool has_samples;                /* else nothing is known of threads without API calls */
};

/* `summary` is divided. The result points into it. */
struct time_breakdown time_breakdown_of(const struct model *model,
                                        const struct window_summary *summary);

static inline double thread_breakdown_work_ms(const struct thread_breakdown *thread)
{
    return thread->app_ms + thread->driver_ms;
}
