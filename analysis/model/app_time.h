/*
 * What the time outside API calls was spent on. The scheduler says how long a thread was blocked,
 * but not in which stage, and a lead-in is timed from call to call, with any sleep between them.
 */
#pragma once

#include "analysis/model/cpu.h"
#include "analysis/model/samples.h"

/* Parts of `app`, or NOT_MEASURED. For the rest of it the thread waited for a core. */
struct app_time {
    uint64_t running_ns, blocked_ns;
};

struct app_time app_time_of(const struct thread_sum *sum, struct sampled_blocks sampled);

/* A thread's ordinary sum, with lead-ins for as many calls as its frames have. */
struct thread_sum ordinary_sum_of(const struct cpu_thread *thread);

/* Leaves the stages' lead-ins no longer, together, than the thread was awake in `app`. */
void take_sleep_off_lead_ins(struct thread_sum *sum, struct app_time app);

/* As if every call had been timed like those that were. */
double call_sum_whole_lead_in_ns(const struct call_sum *sum);
