/* top's view of one function on one thread: its time, its callers and its callees. */
#pragma once

#include "cli/top/listing.h"
#include "cli/top/tail_period.h"

/* The key of a row that stands for it. Both are indices in the call tree. */
static inline uint64_t function_key(uint32_t thread, uint32_t function)
{
    return (uint64_t)thread << 32 | function;
}

void callers_view_fill(const struct tail_period *shown, const struct capture_tail *tail,
                       uint64_t key, struct listing *listing);
