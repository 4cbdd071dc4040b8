/* Walks back from a present through threads, waits and the GPU's queues. */
#pragma once

#include "analysis/diagnosis/cadence.h"
#include "analysis/diagnosis/path.h"
#include "analysis/diagnosis/timelines.h"

/* A frame's last work is its own thread's, so it takes this long to reach what a run waits for. */
enum {
    PATH_LEAD_FRAMES = 2
};

struct path_walk {
    const struct model *model;
    struct timelines *timelines;   /* the walk marks those that it passes */
    const struct timelines *usual; /* of normal frames that were walked before, or NULL */
    struct cadence cadence;        /* under a clock, a thread that is merely busy ends no wait */

    /* It adds to these. */
    struct path path;
    struct path_handover longest_handover, longest_lock;
    path_route *route; /* or NULL; its stretches come in no order */
};

/* Adds the path of `count` frames from `first`. The timelines also hold `frames_after` later ones.
 */
void path_walk_frames(struct path_walk *walk, const struct frame *first, size_t count,
                      size_t frames_after);
