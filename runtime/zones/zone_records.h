/* Records a running thread's zones. */
#pragma once

#include "runtime/calls/thread.h"

/* With the threads' lock, which orders the sums among the frames: records what the zones added. */
void zone_records_send_sums_locked(struct thread *thread);

/* Ticker only. They take that lock. */
void zone_records_send_sums(struct thread *thread);
void zone_records_send_long_runs(struct thread *thread);
