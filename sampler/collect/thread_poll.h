/* Takes the samples of one thread, in each system's own way. For the collector's thread. */
#pragma once

#include "sampler/collect/sampled_thread.h"

/*
 * Chooses the source for the process, and says so if that is not what was asked. `period_ns` is the
 * shortest that a round's plan will have.
 */
enum sample_source thread_polls_start(const struct sampling_context *context, uint64_t period_ns);

/* True if the program has changed so that each poll has to start over. */
bool thread_polls_begin_round(const struct sampling_context *context);

/* The `set_up_thread` of interface.h, so it runs on the program's thread. */
void thread_polls_set_up_thread(uintptr_t open_call_address);

/* NULL when out of memory. A thread may use some memory for as long as it lives, so that stays. */
struct thread_poll *thread_poll_create(void);
void thread_poll_destroy(struct thread_poll *poll, os_thread_id tid, bool thread_is_gone);

/* As it leaves the state THREAD_IGNORED, and before it returns there. */
void thread_poll_start(struct sampled_thread *thread, struct sampling_context *context);
void thread_poll_stop(struct sampled_thread *thread, struct sampling_context *context);
void thread_poll_start_over(struct thread_poll *poll);

/* Once a round: queues the samples of the time since the last look. */
void thread_poll_round(struct sampled_thread *thread, struct sampling_context *context);

/* Why the thread last could not be sampled, or NULL. */
const enum unsampled_reason *thread_poll_failure(const struct thread_poll *poll);
