/* What a source of samples hands to the unwinder. */
#pragma once

#include "sampler/arch.h"
#include "sampler/memory.h"

/* A running thread at one moment. Its stack holds until the source is next asked. */
struct snapshot {
    uint64_t time_ns;
    uint64_t weight_ns;
    struct registers registers;
    struct stack_memory stack;
};
