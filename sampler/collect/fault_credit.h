/*
 * Where the kernel cannot be sampled, some page faults can. They tell where it was entered, but not
 * for how long. This says how much of the time that it is known to have taken goes to the latest.
 */
#pragma once

#include <stdint.h>

/* Ticks of the sampling clock for each sample of page faults, on a thread that has that many. */
#define TICKS_PER_FAULT_SAMPLE 2

/* It begins anew at each tick outside the kernel, with that tick's time. */
struct fault_credit {
    uint64_t since_ns; /* the thread's earlier time has been given out */
    uint64_t ns;       /* the most that the faults can have taken since */
};

void fault_credit_add(struct fault_credit *credit, uint64_t count, uint64_t time_ns,
                      uint64_t period_ns);

/* Of the `kernel_ns` that end at `time_ns`, the first part, which the faults account for. */
uint64_t fault_credit_take(struct fault_credit *credit, uint64_t kernel_ns, uint64_t time_ns);
