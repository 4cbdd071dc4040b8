/* Divides the run into frames. With several surfaces, frames follow the one that presents most. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/*
 * Call it after the present's call timer has stopped. A surface is any non-zero number that
 * outlives the re-creation of its swapchain; one present may show several.
 */
void frames_present(const uint64_t *surfaces, size_t surface_count);

/* The surface is gone, so another may take over at once. */
void frames_forget_surface(uint64_t surface);

struct thread;

/* Ticker only, with the threads' lock: records an ended thread's part of the frame in progress. */
void frames_record_ended_thread_locked(struct thread *thread);

/* The frame that was in progress at a time in the last few hundred frames. Takes a lock. */
uint64_t frames_at(uint64_t time_ns, uint64_t *frame_start_ns);
