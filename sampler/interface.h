/* What libdrawprof.so and libdrawprof-sampler.so offer each other. Both come from one build. */
#pragma once

#include "common/capture/records_run.h"
#include "common/settings/settings.h"
#include "runtime/calls/command.h"
#include "runtime/recorder/sampler_host.h"

#define SAMPLER_LIBRARY_NAME "libdrawprof-sampler.so"
#define SAMPLER_ENTRY_NAME "drawprof_sampler_start"

/* The core's functions, for the sampler's own threads. It lives as long as the process. */
struct sampler_host {
    const char *version; /* first, so that a sampler from another build can refuse the rest */
    const struct settings *settings;
    uint64_t origin_ns; /* CLOCK_MONOTONIC at time 0 of the capture */
    bool has_own_descriptors;

    bool (*spawn)(const char *name, void (*run)(void));
    bool (*send)(uint32_t kind, record_coder *coder, const void *record);
    bool (*send_definition)(uint32_t kind, record_coder *coder, const void *record);
    void (*log_line)(const char *format, ...) PRINTF_LIKE(1, 2);
    void (*log_note)(const char *format, ...) PRINTF_LIKE(1, 2);
    void (*log_problem)(const char *format, ...) PRINTF_LIKE(1, 2);
    void (*tally_cost)(enum cost_kind kind, uint64_t ns);
    uint64_t (*frames_at)(uint64_t time_ns, uint64_t *frame_start_ns);

    /* These three never wait for a lock: they give no threads, `app`, or do nothing instead. */
    size_t (*list_api_threads)(pid_t *tids, size_t capacity);
    enum stage (*thread_stage)(pid_t tid);
    void (*request_attention)(pid_t tid);

    /* The command whose wrapper begins at this address, or NULL. */
    const struct command *(*command_of_wrapper)(uintptr_t address);
};

/* The sampler's side of the functions in sampler_host.h. */
struct sampler_calls {
    void (*stop)(void);
    void (*attend)(void);
    size_t (*take_stages)(pid_t tid, struct sampled_stage *stages, size_t capacity);
};

/* Starts sampling. Returns NULL, and says why in `problem`, if it cannot. */
typedef const struct sampler_calls *sampler_entry(const struct sampler_host *host,
                                                  const char **problem);
