/* The records of a frame. frame_ends.h says when one ends. */
#pragma once

#include <stdint.h>

#include "common/os/thread.h"

/* With the threads' lock, on the thread that ends the frame. */
void frames_end_locked(void);

struct thread;

/* Ticker only, with the threads' lock: records an ended thread's part of the frame in progress. */
void frames_record_ended_thread_locked(struct thread *thread);

/* The frame that was in progress at a time in the last few hundred frames. Takes a lock. */
uint64_t frames_at(uint64_t time_ns, uint64_t *frame_start_ns);

/* The thread that ended the last frame, or 0. */
os_thread_id frames_presenting_thread(void);
