/*
 * A thread that sleeps through a frame in `app` has no part in it. Whoever adds up stages by frame
 * must give it that time, or its stages fall short of its wall time.
 */
#pragma once

#include "analysis/profile.h"

struct lifetime {
    uint32_t thread;
    size_t first, end; /* its first frame and the one after its last, as places in the table */
};

/* One for each of cpu_profile's threads. The caller frees them. */
struct lifetime *lifetimes_of(const struct profile *profile);

/* The time of those frames, from place `first` to before `end`, that the thread slept through. */
double lifetime_slept_ms(const struct lifetime *lifetime, const struct frame_table *frames,
                         size_t first, size_t end);
