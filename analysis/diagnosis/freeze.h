/* Where the threads are stuck when no frame follows the last one. */
#pragma once

#include "analysis/diagnosis/hitch_cause.h"

struct stuck_thread {
    const char *name; /* NULL if there is no such thread */
    uint32_t tid;
    uint32_t node; /* the longest stack in the call tree that holds most of its time, or 0 */
    enum stage stage;
    bool blocked;
    enum wait_kind wait;
};

/* The strings are the model's. */
struct freeze {
    struct time_span span; /* within the options' range */
    enum cause cause;
    struct stuck_thread stuck;
    struct stuck_thread other; /* the one that waits for it, or that it may wait for */
};

/* The outline has to end frozen. */
struct freeze freeze_find(const struct model *model);
