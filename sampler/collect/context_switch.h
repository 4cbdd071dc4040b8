/* One change of whether a thread is on a core. */
#pragma once

#include <stdint.h>

enum switch_kind {
    SWITCH_IN,
    SWITCH_OUT_BLOCKED,
    SWITCH_OUT_PREEMPTED,
    SWITCH_EXIT,
    SWITCH_GAP, /* switches before this moment may be missing */
};

struct context_switch {
    enum switch_kind kind;
    uint64_t time_ns; /* on os_monotonic_ns */
};
