/* Turns the threads' calls of under a millisecond into records, at a bounded rate. Ticker only. */
#pragma once

#include "runtime/calls/thread.h"

/* Takes the calls that the thread has finished, and sends them once a batch is due. */
void short_calls_collect(struct thread *thread, uint64_t now_ns);

/* Likewise, but sends them at once. */
void short_calls_flush(struct thread *thread);
