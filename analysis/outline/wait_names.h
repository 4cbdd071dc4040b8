/* What a blocked thread waits for, by the system's functions in its stack. */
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

/* For a function of the system's libraries. Each system has a back end. */
enum wait_kind system_function_wait_kind(const char *function);

/* Likewise: whether it reads the clock or yields. */
bool system_function_polls(const char *function);
