/*
 * What limits the frame rate, from the sums of the threads that call the API. The report follows
 * waits from thread to thread; this cannot, and says only where the frames wait.
 */
#pragma once

#include "runtime/hud/frame_list.h"

enum frame_limit {
    LIMIT_UNKNOWN,
    LIMIT_GPU,
    LIMIT_PROGRAM,
    LIMIT_DRIVER,
    LIMIT_CPU, /* either of those two */
    LIMIT_PACED,
    LIMIT_WAITS_IN_CALLS,
    LIMIT_WAITS_OUTSIDE_CALLS,
    LIMIT_COUNT,
};

/* `refresh_ns` is what vsync allows, or 0. Unless draws are timed, they lie in `app`. */
enum frame_limit frame_limit_find(struct frame_list frames, uint64_t refresh_ns, bool times_draws);

const char *frame_limit_words(enum frame_limit limit);
