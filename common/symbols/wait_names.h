/* What a blocked thread waits for, by the functions of Linux or Windows in its stack. */
#pragma once

#include <stdbool.h>

/* Of two in one stack, the later one here says more. */
enum wait_kind {
    WAIT_UNKNOWN,
    WAIT_SYSTEM, /* any other system call */
    WAIT_THREAD, /* for a condition, a semaphore or the like */
    WAIT_EVENT,  /* for any of several descriptors, as an event loop does */
    WAIT_FILE,
    WAIT_LOCK,
    WAIT_SLEEP,
};

/*
 * Added to the kind of a Windows function under Wine, so that it says more than any of Linux: Wine
 * waits for an event, for one, by reading a pipe.
 */
enum {
    WAIT_OF_WINDOWS = 0x40
};

/*
 * For a function of the system's libraries. The greatest in a stack, less WAIT_OF_WINDOWS, is that
 * stack's kind.
 */
unsigned system_function_wait_kind(const char *function);

/* Likewise: whether it reads the clock or yields. */
bool system_function_polls(const char *function);
