/* Records what a thread has done since the last slice. Ticker only. */
#pragma once

#include "runtime/calls/thread.h"

/* Defines the thread in the capture, unless it is there under its present name. */
void slices_announce_thread(struct thread *thread);

void slices_record_thread(struct thread *thread, bool checks_name);
void slices_record_slow_calls(struct thread *thread);
void slices_record_slow_call(const struct thread *thread, const struct slow_call *call,
                             bool sampled);
