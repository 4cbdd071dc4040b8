/*
 * One thread's context switches, from perf. They have a ring of their own, so that neither they nor
 * the samples can displace the other. It holds no descriptor. All zero is a closed ring.
 */
#pragma once

#include "sampler/collect/context_switch.h"
#include "sampler/collect/linux/perf_buffer.h"

struct switch_ring {
    struct perf_buffer buffer;
    bool has_gap; /* that the reader has yet to be told of */
};

/* False if the thread is gone, the memory cannot be locked, or the kernel is older than 4.3. */
bool switch_ring_open(struct switch_ring *ring, pid_t tid);
void switch_ring_close(struct switch_ring *ring);

/* False once the ring is empty; ask until then. The first is a SWITCH_GAP. */
bool switch_ring_next(struct switch_ring *ring, struct context_switch *change);
