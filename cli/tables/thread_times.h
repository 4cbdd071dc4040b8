/* The sums of one thread, or of all, in a period, with `app` split. */
#pragma once

#include "analysis/model/app_time.h"
#include "cli/tables/period.h"

struct thread_times {
    struct thread_sum sum;
    struct app_time app;
    uint64_t app_waiting_ns; /* blocked or without a core; or NOT_MEASURED */
};

/* `sum` covers the period. */
struct thread_times thread_times_of_sum(const struct period *period, const struct thread_sum *sum);

struct rule_claims rule_claims_of(const struct period *period, const struct thread_times *times);

/* It has no counts and no lead-ins. */
struct thread_sum thread_sum_of_frame(const struct frame_thread *part);

/* The part of `app` that a thread did not run for in a frame, or NAN. */
double frame_app_waiting_ms(const struct profile *profile, const struct frame *frame,
                            const struct frame_thread *part);

/* These two leave sleep out of lead-ins. They take the run, its steady or ordinary frames, or a
 * period of top's. */
struct thread_times thread_times_of(const struct period *period, size_t thread);
struct thread_times thread_times_of_all(const struct period *period);
