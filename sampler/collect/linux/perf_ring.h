/*
 * Samples one thread while it runs, without a signal: in the kernel too if the process may, and
 * else at some of its page faults. All zero is a closed ring.
 */
#pragma once

#include "sampler/collect/linux/perf_buffer.h"
#include "sampler/collect/stack_snapshot.h"

struct perf_ring {
    struct perf_buffer buffer;
    size_t record_size;
    uint64_t period_ns;
    uint64_t carried_ns; /* the most that changes of the period add to the next sample's weight */
    bool has_clock_fd;
    int clock_fd;
    bool has_gap; /* samples may have been dropped; for the reader to clear */
    bool sees_kernel;
    uint64_t clock_ns; /* the thread's time on a core at the last tick */

    bool has_faults;
    int faults_fd; /* that event has no mapping to keep it alive */
    uint64_t faults_id;
    uint64_t fault_count;
};

/* 0 if this process may use perf, or else the reason as an errno. */
int perf_probe(void);

/* As perf_buffer_open. Unless it may keep descriptors, it has no page faults and a fixed period. */
bool perf_ring_open(struct perf_ring *ring, pid_t tid, uint64_t period_ns, size_t size,
                    size_t stack_size, bool may_keep_file);
void perf_ring_close(struct perf_ring *ring);

/* Only while the ring is empty. */
void perf_ring_set_period(struct perf_ring *ring, uint64_t period_ns);

/* False if the ring is empty. The snapshot holds until any ring is next asked. */
bool perf_ring_next(struct perf_ring *ring, struct stack_snapshot *snapshot);
