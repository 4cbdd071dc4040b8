/*
 * Samples one thread while it runs in user mode, without a signal. The mapping keeps the event
 * alive, so a ring holds no file descriptor. All zero is a closed ring. One thread only.
 */
#pragma once

#include <linux/perf_event.h>
#include <sys/types.h>

#include "sampler/collect/stack_snapshot.h"

/* On i386 the kernel's header does not promise the alignment that atomic access needs. */
typedef uint64_t ring_position __attribute__((aligned(8)));

struct perf_ring {
    struct perf_event_mmap_page *control;
    ring_position *head, *tail;
    const uint8_t *data;
    size_t size;
    size_t record_size;
    uint64_t period_ns;
    uint64_t position;
    bool has_gap; /* samples may have been dropped; for the reader to clear */
};

/* 0 if this process may use perf, or else the reason as an errno. */
int perf_probe(void);

/* `size` is a power of two. False if the thread is gone or the memory cannot be locked. */
bool perf_ring_open(struct perf_ring *ring, pid_t tid, uint64_t period_ns, size_t size,
                    size_t stack_size);
void perf_ring_close(struct perf_ring *ring);

/* False if the ring is empty. The snapshot holds until any ring is next asked. */
bool perf_ring_next(struct perf_ring *ring, struct stack_snapshot *snapshot);

static inline bool perf_ring_has_more(const struct perf_ring *ring)
{
    return ring->control && __atomic_load_n(ring->head, __ATOMIC_RELAXED) != ring->position;
}
