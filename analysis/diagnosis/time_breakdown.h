/* Divides a mean frame into work, waits that the GPU explains, and the rest. All in ms a frame. */
#pragma once

#include "analysis/diagnosis/window_summary.h"

struct thread_demand {
    const char *name; /* NULL if there is no such thread */
    uint32_t tid;
    const struct thread_mix *mix; /* NULL for a thread that does not call the API */

    /* Work includes the wait for a core, which is also given alone. */
    double app_ms, driver_ms, runnable_ms;
    double gpu_wait_ms;
    double api_idle_ms; /* blocked inside calls, beyond gpu_wait_ms */
    double app_idle_ms; /* blocked outside them */
    double asleep_ms;   /* the part of that which samples show to be sleep */
};

struct demand {
    double frame_ms;
    double gpu_ms;                 /* as far as it can be the limit; or NAN */
    struct thread_demand busiest;  /* of those that call the API: by work */
    struct thread_demand fullest;  /* by work and gpu_wait_ms */
    struct thread_demand waiter;   /* by time blocked inside calls */
    struct thread_demand sleeper;  /* by asleep_ms, among those that draw or present */
    struct thread_demand outsider; /* the busiest that does not call the API; its work is app_ms */
    double app_ms, driver_ms;      /* of all that call the API */
    bool knows_outsiders;
};

/* `load` is averaged, and must outlive the result. */
struct demand demand_of(const struct profile *profile, const struct load *load);

static inline double thread_demand_work_ms(const struct thread_demand *thread)
{
    return thread->app_ms + thread->driver_ms;
}
