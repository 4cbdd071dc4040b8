/* The core's side of the sampler, which lives in a library of its own. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Writer thread, once the capture is open: loads and starts the sampler if the settings want it. */
void sampler_host_start(void);

/* Writer thread, at exit and before the last records are written. Must not take long. */
void sampler_host_stop(void);

/* A thread of the program, inside a hook, after thread_request_attention. */
void sampler_host_attend(void);

/* In a forked child. */
void sampler_host_forget(void);

struct sampled_stage {
    const char *name;
    uint64_t ns;
};

/* Ticker, at the end of a window: the part of a thread's `app` time that stage rules claimed. */
size_t sampler_host_take_stages(pid_t tid, struct sampled_stage *stages, size_t capacity);
