/*
 * On the light path (--zones light) a call only publishes its command, and the ticker looks at each
 * such thread about a thousand times a second. While a thread makes only brief calls, and the stack
 * samples see as much of them as those looks do, their times come from the samples. The ticker then
 * looks a seventh as often, for a call that lasts.
 */
#pragma once

#include "runtime/calls/thread.h"

enum {
    NO_LOOK_NEEDED = 0
};

/* Ticker only. Charges the time since the last look, and returns how soon to look again. */
uint64_t sampled_calls_look(struct thread *thread, uint64_t now_ns);

/* Ticker only. The time since the last look is charged to no call. */
void sampled_calls_skip(struct thread *thread);

/*
 * Ticker only. Decides whether stack samples serve, and for ZONES=auto makes a thread light while
 * exact timing would take over 1% of its time.
 */
void sampled_calls_review(struct thread *thread, uint64_t now_ns);

/* From the sampler: a running thread was in this command's wrapper, or with 0 in none. */
void sampled_calls_add_stack_sample(os_thread_id tid, uint32_t command, uint64_t time_ns,
                                    uint64_t weight_ns);
