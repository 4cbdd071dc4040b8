/* What a source of samples hands to the unwinder. */
#pragma once

#include "sampler/unwind/stack_memory.h"

/* A running thread at one moment. Its stack holds until the source is next asked. */
struct stack_snapshot {
    uint64_t time_ns;
    uint64_t weight_ns;
    struct registers registers;
    struct stack_memory stack;
    bool has_open_call; /* the source could read it at that moment */
    uint64_t open_call; /* an id as in interface.h */
};
