/* What the collector shares among the threads that it samples. Only the collector uses it. */
#pragma once

#include "sampler/collect/linux/perf_ring.h"
#include "sampler/collect/thread_reader.h"
#include "sampler/collect/thread_selection.h"
#include "sampler/output/sample_queue.h"

struct sampling {
    const struct sampler_host *host;
    struct sample_queue *queue;
    struct selection selection;
    struct namer namer; /* for start functions */
    struct module_map modules;
    struct task_files files;

    uint64_t period_ns;
    uint64_t round_ns;
    size_t stack_size;
    enum sample_source source;
    bool owns_signal;
    size_t ring_count, ring_bytes;

    uint64_t now_ns;     /* when this round began */
    uint64_t changed_ns; /* when a wait last began or ended */
    struct stack stack;
    uint64_t scratch[PERF_MAX_RECORD_SIZE / 8];
};
