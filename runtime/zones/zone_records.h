/* Records a running thread's user zones. */
#pragma once

#include "runtime/calls/thread.h"

/* With the threads' lock, which orders the sums among the frames: records what the zones gained. */
void user_books_record_locked(struct thread *thread);

/* Ticker only. They take that lock. */
void user_books_record(struct thread *thread);
void user_books_record_long_runs(struct thread *thread);

/* Ticker only: the thread was seen in a light API call inside this zone. */
void user_books_add_sampled_api(struct thread *thread, uint32_t zone, uint64_t ticks);
