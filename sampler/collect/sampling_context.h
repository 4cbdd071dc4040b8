/* What the collector shares among the threads that it samples. */
#pragma once

#include "sampler/collect/thread_selection.h"
#include "sampler/collect/thread_switches.h"
#include "sampler/output/sample_queue.h"

struct sampling_context {
    const struct sampler_host *host;
    struct sample_queue *queue;
    struct thread_selection selection;
    struct symbolizer *symbolizer; /* for start functions */
    struct module_map modules;
    enum sample_source source;
    uint64_t period_ns;
    uint64_t round_ns;

    uint64_t now_ns;     /* when this round began */
    uint64_t changed_ns; /* when a wait last began or ended */
    struct switch_budget switch_budget;
    struct stack stack;
};
