/* Gets one thread a perf ring, or else a timer, for the time that it runs. All zero has neither. */
#pragma once

#include "sampler/collect/collector_context.h"
#include "sampler/collect/linux/cpu_timer.h"

struct source {
    struct perf_ring ring;
    struct cpu_timer timer;
    bool has_failed;
    enum unsampled_reason reason; /* why it has failed */
    uint64_t retry_ns;
    uint64_t asked_at_running_ns;
};

/* Decides between perf and timers for the process, and says so if that is not what was asked. */
void source_choose(struct sampling *sampling);

/* Call it on each round in which the thread has run and the source is not active. */
void source_try_to_start(struct source *source, struct sampling *sampling,
                         const struct thread_identity *thread, uint64_t running_ns);

bool source_is_active(const struct source *source);
bool source_next(struct source *source, struct sampling *sampling, struct snapshot *snapshot);

/* Whether rings are plentiful enough to give one to a thread that is idle. */
bool source_has_rings_to_spare(const struct sampling *sampling);

/* Whether new rings have had to be made smaller. */
bool source_is_short_of_rings(const struct sampling *sampling);

/* It can be started again. */
void source_stop(struct source *source, struct sampling *sampling);

/* Only once the thread is gone. */
void source_finish(struct source *source, struct sampling *sampling);
