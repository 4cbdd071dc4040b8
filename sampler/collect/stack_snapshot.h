/* What a source of samples hands to the unwinder. */
#pragma once

#include "sampler/unwind/arch.h"
#include "sampler/unwind/safe_read.h"

/* A running thread at one moment. Its stack holds until the source is next asked. */
struct snapshot {
    uint64_t time_ns;
    uint64_t weight_ns;
    struct registers registers;
    struct stack_memory stack;
};
