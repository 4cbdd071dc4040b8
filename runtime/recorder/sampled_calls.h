/*
 * On the light path (--zones light) a call only publishes its command. Its time comes from sampling
 * each such thread about a thousand times a second. Ticker only.
 */
#pragma once

#include "runtime/calls/thread.h"

/* Charges the time since the last sample to the open call. Returns whether to keep sampling. */
bool sampled_calls_sample(struct thread *thread);

/* For ZONES=auto: makes a thread light while exact timing would take over 1% of its time. */
void sampled_calls_review(struct thread *thread, uint64_t now_ns);
