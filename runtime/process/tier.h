/* What --flight leaves out, so that it can stay on. Any thread. */
#pragma once

#include <stdint.h>

#include "common/capture/stage.h"

/* A bit for each stage whose commands the program gets straight from the driver. */
uint32_t tier_unwrapped_stages(void);

static inline bool tier_wraps(enum stage stage)
{
    return !(tier_unwrapped_stages() >> stage & 1);
}

/* Tells the capture whose code that unwrapped draw is, so that samples in it can be told apart. */
void tier_announce_driver(uintptr_t draw);

/* Tells the capture, if the run differs from a plain one. */
void tier_announce(void);
