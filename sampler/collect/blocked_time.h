/* Looks at a thread that is off the core, without waking it. */
#pragma once

#include "sampler/collect/thread_reader.h"
#include "sampler/unwind/unwind.h"

enum blocked_result {
    BLOCKED_YES,
    BLOCKED_NO,         /* it runs, waits for a core, or is gone */
    BLOCKED_UNREADABLE, /* the process is not dumpable, or /proc is restricted */
};

/* Unwinds the thread's stack where it lies. The caller checks that it has not run meanwhile. */
enum blocked_result blocked_unwind(pid_t tid, struct task_files *files, struct module_map *map,
                                   struct stack *stack);

/*
 * A look stands for the time since the last one. That is fair only if looks come at random moments,
 * and on a busy machine they come when the thread gives up its core. So the sum of the weights is
 * held close to the blocked time that follows from the kernel's figures.
 */
struct blocked_ledger {
    bool is_open;
    uint64_t counted_ns;
};

/* `total_ns` is the wall time less all time on, or waiting for, a core. Returns the fair weight. */
uint64_t blocked_ledger_settle(struct blocked_ledger *ledger, uint64_t total_ns, uint64_t weight_ns,
                               uint64_t period_ns);
