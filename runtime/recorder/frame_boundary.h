/*
 * Decides which presents end a frame when a program has several surfaces. A present ends one unless
 * another surface has ended one since this surface's last, so the count follows the busiest
 * surface. All zero is the start. Not thread-safe.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    FRAME_BOUNDARY_SURFACES = 32
};

struct frame_boundary {
    uint64_t frames;
    uint64_t leader; /* the surface that ended the last frame, or 0 if it is gone */
    struct known_surface {
        uint64_t surface;
        uint64_t frames_then; /* after its last present */
    } surfaces[FRAME_BOUNDARY_SURFACES];
};

/* Returns whether this present ends a frame. */
bool frame_boundary_present(struct frame_boundary *boundary, const uint64_t *surfaces,
                            size_t surface_count);

void frame_boundary_forget(struct frame_boundary *boundary, uint64_t surface);
