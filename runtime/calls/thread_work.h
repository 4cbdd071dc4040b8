/*
 * The work that a thread has handed to the driver, which is what a frame shows. A GL call hands its
 * work over itself. A Vulkan command only records it, for a later submit on any thread.
 */
#pragma once

#include "runtime/calls/thread.h"

/* Since the thread began. Any thread may ask. */
struct frame_work_record thread_work_total(const struct thread *thread);

/* How far `total` is above `baseline`, which moves up to it. */
struct frame_work_record thread_work_take(struct frame_work_record *baseline,
                                          struct frame_work_record total);

/* The calling thread's GL calls that have changed pixels or run shaders, and its Vulkan passes. */
uint64_t thread_work_renders(const struct thread *thread);

/* Counts Vulkan work that the calling thread has submitted. */
void thread_work_submit(struct frame_work_record work);

/* Whether any thread has, so that a frame's work is no longer what was called in it. */
bool thread_work_was_submitted(void);

static inline void frame_work_add(struct frame_work_record *sum, struct frame_work_record part)
{
    sum->draws += part.draws;
    sum->upload_bytes += part.upload_bytes;
    sum->readback_bytes += part.readback_bytes;
}
