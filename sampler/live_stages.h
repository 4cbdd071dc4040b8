/* The time that stage rules claimed, on its way from the scribe to the per-second line. */
#pragma once

#include <pthread.h>

#include "common/stacks/stage_rules.h"
#include "sampler/interface.h"

struct live_stages {
    struct stage_rules rules; /* fixed before any thread reads them */
    pthread_mutex_t lock;
    struct map ns_by_thread_and_stage;
};

/* Reads the rules that the settings name, if any, and keeps them in the capture. */
void live_stages_init(struct live_stages *stages, const struct sampler_host *host);

/* These two are for any thread. */
void live_stages_add(struct live_stages *stages, pid_t tid, uint32_t stage, uint64_t ns);
size_t live_stages_take(struct live_stages *stages, pid_t tid, struct sampled_stage *taken,
                        size_t capacity);
