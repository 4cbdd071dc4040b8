/*
 * Decides which presents end a frame when a program has several surfaces: those of the main one,
 * which has the most work and size. A lesser surface does not fill the main one's silences, or
 * they would hide its freezes. All zero is the start. Not thread-safe.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    FRAME_BOUNDARY_SURFACES = 32
};

/* The surface of drawprof_frame_mark. It has neither size nor work, and is any other's equal. */
#define SURFACE_OF_MARKS UINT64_MAX

/* How a present reaches the display. All zero is unknown. */
struct surface_display {
    uint32_t mode;       /* an enum present_mode */
    uint32_t interval;   /* refreshes for each present, with PRESENT_MODE_FIFO */
    uint64_t refresh_ns; /* 0 if not known */
};

struct surface_present {
    uint64_t surface;       /* any non-zero number that outlives the re-creation of a swapchain */
    uint32_t width, height; /* 0 if not known */
    struct surface_display display;
};

struct surface {
    uint64_t key; /* 0 if the entry is free */
    uint32_t id;  /* in the capture; 0 until it has presented */
    uint32_t width, height;
    uint32_t thread; /* that presented it last */
    uint64_t presents, frames;
    uint64_t recorded_presents, recorded_frames; /* for the caller */
    struct surface_display recorded_display;     /* likewise */

    uint64_t presented_ns;
    uint64_t closed_ns;     /* 0 while it is open */
    uint64_t frames_then;   /* of all surfaces, after its last present */
    bool is_beside_main;    /* the main surface has presented since this one began to */
    double open_work;       /* since its last present */
    double work, period_ns; /* of its usual present */
};

struct frame_boundary {
    uint64_t frames;
    uint32_t last_id;
    struct surface *main;
    struct surface *replaced; /* the main one before, while it is only a guess that it has gone */
    struct surface surfaces[FRAME_BOUNDARY_SURFACES];
};

/* NULL if it is not known. */
struct surface *frame_boundary_find(struct frame_boundary *boundary, uint64_t key);

/* Adds to what the surface's next present shows. */
void frame_boundary_add_work(struct frame_boundary *boundary, uint64_t surface, uint64_t draws,
                             uint64_t upload_bytes);

/* Returns whether this present, which may show several surfaces, ends a frame. */
bool frame_boundary_present(struct frame_boundary *boundary, const struct surface_present *presents,
                            size_t count, uint32_t thread, uint64_t now_ns);

/* The surface has gone, or what drew to it has. A further present opens it again. */
void frame_boundary_close(struct frame_boundary *boundary, uint64_t surface, uint64_t now_ns);
