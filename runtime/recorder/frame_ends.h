/*
 * What ends a frame, by --frame-end: a present of the main surface, a flush or a submit. Call these
 * after the call's timer has stopped.
 */
#pragma once

#include "runtime/recorder/frame_boundary.h"

/* The calling thread's work is for this surface from now on, until it presents or names another. */
void frame_ends_draw_to(uint64_t surface);

#define NO_FRAME UINT64_MAX

/*
 * One present may show several surfaces. The `display` of each is recorded when it changes.
 * Returns the frame that it ends, or NO_FRAME.
 */
uint64_t frame_ends_present(const struct surface_present *presents, size_t count);

/* The surface has gone, or the swapchain or context that drew to it has. */
void frame_ends_close_surface(uint64_t surface);

/* A flush of the front buffer is a present in a program that makes no others. The first is cheap.
 */
bool frame_ends_take_front_flushes(void);
void frame_ends_front_flush(struct surface_present present);

/*
 * For the setting that names `how`, an enum frame_end_setting: work of a context or a queue has
 * been flushed or submitted. Of several such sources, frames follow the one with the most work.
 */
bool frame_ends_are_at(int how);
void frame_ends_hand_over(uint64_t source);

/* Ticker only, for the slice that is ending. */
void frame_ends_record_surfaces(void);
