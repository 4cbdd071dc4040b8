/* How Linux hands over registers and takes system calls on this processor. Safe in a handler. */
#pragma once

#include <ucontext.h>

#include "sampler/unwind/arch.h"

struct kernel_abi {
    uint64_t perf_register_mask;
    uint64_t signal_return_code; /* that a handler returns to, if that has no unwind rule; or 0 */
};

extern const struct kernel_abi kernel_abi;

/* `values` has one entry for each bit of perf_register_mask. */
void registers_from_perf(struct registers *registers, const uint64_t *values);
void registers_from_context(struct registers *registers, const ucontext_t *context);

/* Returns -errno on failure, and touches nothing that is thread-local. */
long raw_system_call(long number, long first, long second, long third, long fourth, long fifth);
