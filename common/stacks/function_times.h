/* Self and total time of each function in each thread, added up from a call tree. */
#pragma once

#include "common/stacks/call_tree.h"

struct function_time {
    uint32_t thread;
    uint32_t function;
    bool is_called;            /* else it was only seen inlined */
    struct sampled_time self;  /* with the code inlined into it */
    struct sampled_time total; /* a stack counts once, however often it holds the function */
    uint64_t kernel_us;        /* the part of `self` that ran in the kernel */
    uint64_t estimated_us;     /* the part of that which is an estimate */
};

struct function_times {
    ARRAY(struct function_time) rows; /* by running self time, then by total time */
};

/* False when out of memory. Either way, call function_times_finish. */
bool function_times_init(struct function_times *times, const struct call_tree *tree,
                         const struct tree_filter *filter);
void function_times_finish(struct function_times *times);
