/*
 * The thread that takes samples: about once a period it looks at each chosen thread, empties its
 * ring, unwinds, and queues the stacks. It reads no file but those of /proc, unless threads are
 * chosen by their start function.
 */
#pragma once

#include "sampler/collect/thread_table.h"

struct collector {
    struct sampling sampling;
    struct census census;
    uint64_t start_ns;
    uint64_t random;
    uintptr_t fault_handlers;
    bool has_reminded;
};

bool collector_init(struct collector *collector, const struct sampler_host *host,
                    struct sample_queue *queue);

/* The rest are for the collector's own thread. */
void collector_start(struct collector *collector);

/* Returns when the next round is due, on CLOCK_MONOTONIC. */
uint64_t collector_round(struct collector *collector);

/* Ends all sampling. The queued samples still refer to the collector's modules. */
void collector_stop(struct collector *collector);

void collector_finish(struct collector *collector);
