/*
 * Decides which presents end a frame when a program has several windows. A present ends one unless
 * another window has ended one since this window's last, so the count follows the busiest window.
 * All zero is the start. Not thread-safe.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    FRAME_PACER_WINDOWS = 32
};

struct frame_pacer {
    uint64_t frames;
    uint64_t leader; /* the window that ended the last frame, or 0 if it is gone */
    struct paced_window {
        uint64_t window;
        uint64_t frames_then; /* after its last present */
    } windows[FRAME_PACER_WINDOWS];
};

/* Returns whether this present ends a frame. */
bool frame_pacer_present(struct frame_pacer *pacer, const uint64_t *windows, size_t window_count);

void frame_pacer_forget(struct frame_pacer *pacer, uint64_t window);
