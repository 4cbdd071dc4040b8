/*
 * The thread that takes samples: once a round it looks at each chosen thread, drains its
 * source, unwinds, and queues the stacks. It reads no file from a disk, unless threads are
 * chosen by their start function.
 */
#pragma once

#include "sampler/collect/thread_table.h"

struct sample_collector {
    struct sampling_context context;
    struct thread_table table;
    struct round_schedule schedule;
    uint64_t start_ns;
    bool is_paused;
    bool has_reminded;
};

bool sample_collector_init(struct sample_collector *collector, const struct sampler_host *host,
                           struct sample_queue *queue);

/* The rest are for the collector's own thread. */
void sample_collector_start(struct sample_collector *collector);

/* Returns when the next round is due, on os_monotonic_ns. */
uint64_t sample_collector_round(struct sample_collector *collector);

/* Ends all sampling. The queued samples still refer to the collector's modules. */
void sample_collector_stop(struct sample_collector *collector);

void sample_collector_finish(struct sample_collector *collector);
