/* Which thread a stalled frame waited for, as far as the stall's own samples tell. */
#pragma once

#include "common/stacks/call_tree.h"

struct stalled_stack {
    uint32_t thread, node; /* in the call tree */
    bool blocked;
    bool in_call;
    uint64_t us;
};

struct stall {
    ARRAY(struct stalled_stack) stacks; /* by thread, and then longest first */
    uint32_t presenter;                 /* the tid of the thread that ends frames */
    struct map lock_owners;             /* from tid to tid */
};

/* One thread's part of a stall's stacks. */
struct stalled_thread {
    const struct tree_thread *thread; /* NULL if there is none */
    const struct stalled_stack *stacks;
    size_t stack_count;
    uint64_t us, running_us;
    uint64_t on_threads_us; /* waiting for another one, outside the API */
};

enum stall_link {
    LINK_PRESENTS,
    LINK_HOLDS_LOCK,
    LINK_INFERRED, /* the presenter waited for a thread, and only this one worked */
    LINK_BUSIEST,  /* the presenter has no samples */
};

struct stall_thread {
    struct stalled_thread found;
    enum stall_link link;
    const struct tree_thread *waiter; /* for a lock, or for the inferred thread */
};

struct stall_thread stall_thread_find(const struct stall *stall, const struct call_tree *tree);
