/* What all parts of the demo share. */
#pragma once

#include <drawprof.h>

#include "common/util/macros.h"

/* Keeps one stage of the emulator a function of its own, under its own name in profiles. */
#if __has_attribute(noclone)
#define STAGE __attribute__((noinline, noclone))
#else
#define STAGE __attribute__((noinline))
#endif

enum {
    GUEST_WIDTH = 480,
    GUEST_HEIGHT = 270,
    WINDOW_WIDTH = 2 * GUEST_WIDTH,
    WINDOW_HEIGHT = 2 * GUEST_HEIGHT,
};

/* Prints the message and ends the program. */
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1, 2);
