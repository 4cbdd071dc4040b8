/*
 * Turns one thread's context switches into records, a batch at a time. A batch lists only so many
 * breaks, the times off a core: the shortest are summed in the running time around them.
 */
#pragma once

#include "common/capture/records_wait.h"
#include "common/util/array.h"
#include "sampler/collect/context_switch.h"
#include "sampler/interface.h"

struct switch_log {
    const struct sampler_host *host;
    os_thread_id tid;
    uint32_t max_breaks; /* in a batch; the owner may change it at any time */

    bool is_known;         /* whether `state` is */
    enum core_state state; /* since end_us */
    uint64_t end_us;

    /* The batch, which ends at end_us. */
    uint64_t start_us;
    ARRAY(struct core_interval) intervals;
    uint32_t listed_breaks;
    uint32_t shortest_break_us; /* that is listed */
    uint32_t breaks;            /* listed or not */
};

/* The first must be a SWITCH_GAP. */
void switch_log_add(struct switch_log *log, struct context_switch change);

/* For a thread that has used CPU time since the last SWITCH_GAP, with no switch after that. */
void switch_log_set_running(struct switch_log *log);

/* Sends the batch. All switches up to `now_ns` must have been added. */
void switch_log_send(struct switch_log *log, uint64_t now_ns);

void switch_log_finish(struct switch_log *log);
