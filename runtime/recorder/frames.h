/* Divides the run into frames. With several windows, frames follow the one that presents most. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/*
 * Call it after the zone of a present has ended. A window is any non-zero number that outlives the
 * re-creation of its swapchain; one present may show several.
 */
void frames_present(const uint64_t *windows, size_t window_count);

/* The window is gone, so another may take over at once. */
void frames_forget_window(uint64_t window);

struct thread;

/* Ticker only, with the threads' lock: records an ended thread's part of the frame in progress. */
void frames_settle_thread_locked(struct thread *thread);

/* The frame in progress. Any thread; one atomic load. */
uint64_t frames_current(void);

/* When the last frame ended on the capture's clock, or 0 before the first. Likewise. */
uint64_t frames_last_end_ns(void);

/* The frame that was in progress at a time in the last few hundred frames. Takes a lock. */
uint64_t frames_at(uint64_t time_ns, uint64_t *frame_start_ns);
