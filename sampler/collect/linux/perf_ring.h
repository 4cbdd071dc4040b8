/* Samples one thread while it runs in user mode, without a signal. All zero is a closed ring. */
#pragma once

#include "sampler/collect/linux/perf_buffer.h"
#include "sampler/collect/stack_snapshot.h"

struct perf_ring {
    struct perf_buffer buffer;
    size_t record_size;
    uint64_t period_ns;
    bool has_gap; /* samples may have been dropped; for the reader to clear */
};

/* 0 if this process may use perf, or else the reason as an errno. */
int perf_probe(void);

/* As perf_buffer_open. */
bool perf_ring_open(struct perf_ring *ring, pid_t tid, uint64_t period_ns, size_t size,
                    size_t stack_size);
void perf_ring_close(struct perf_ring *ring);

/* False if the ring is empty. The snapshot holds until any ring is next asked. */
bool perf_ring_next(struct perf_ring *ring, struct stack_snapshot *snapshot);
