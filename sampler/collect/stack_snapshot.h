/* What a source of samples hands to the unwinder. */
#pragma once

#include "sampler/unwind/stack_memory.h"

enum snapshot_kind {
    SNAPSHOT_USER,
    SNAPSHOT_KERNEL, /* the registers are those with which the kernel was entered */
    SNAPSHOT_FAULT,  /* likewise, but it stands for a number of page faults and has no weight */
};

/* A running thread at one moment. Its stack holds until the source is next asked. */
struct stack_snapshot {
    uint64_t time_ns;
    uint64_t weight_ns;
    struct registers registers;
    struct stack_memory stack;
    bool has_open_call; /* the source could read it at that moment */
    uint64_t open_call; /* an id as in interface.h */
    enum snapshot_kind kind;
    uint64_t fault_count;
    uint64_t skipped_ns; /* in the kernel since the last snapshot with a weight, if that is known */
};
