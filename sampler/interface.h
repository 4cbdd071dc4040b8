/*
 * What the runtime and the sampler offer each other. Both come from one build, which says in
 * SAMPLER_LIBRARY_NAME where the sampler lies.
 */
#pragma once

#include "common/capture/records_cpu.h"
#include "common/capture/records_run.h"
#include "common/os/thread.h"
#include "common/settings/settings.h"

#define SAMPLER_ENTRY_NAME "drawprof_sampler_start"

/* The sampler leaves drawprof's own threads alone. */
#define LOGGER_THREAD_NAME "drawprof-log"
#define TICKER_THREAD_NAME "drawprof-tick"
#define WRITER_THREAD_NAME "drawprof-write"
#define HOTKEY_THREAD_NAME "drawprof-keys"
#define NVML_THREAD_NAME "drawprof-nvml"
#define DISPLAY_THREAD_NAME "drawprof-shown"
#define COLLECTOR_THREAD_NAME "drawprof-sample"
#define SAMPLE_WRITER_THREAD_NAME "drawprof-scribe"

/* The API call that a thread is in. */
struct open_call {
    uint64_t id;       /* differs from call to call, and is 0 outside the API */
    uint64_t since_ns; /* it has been open since then at least, on os_monotonic_ns */
};

/* The runtime's functions, for the sampler's own threads. It lives as long as the process. */
struct sampler_host {
    const char *version; /* first, so that a sampler from another build can refuse the rest */
    const struct settings *settings;
    uint64_t origin_ns;         /* os_monotonic_ns at time 0 of the capture */
    uint64_t run_start_unix_ns; /* of `drawprof run`, or else of the capture */
    bool has_own_descriptors;

    bool (*start_thread)(const char *name, void (*run)(void));
    bool (*send)(uint32_t kind, record_coder *coder, const void *record);
    bool (*send_definition)(uint32_t kind, record_coder *coder, const void *record);
    void (*log_line)(const char *format, ...) PRINTF_LIKE(1, 2);
    void (*log_note)(const char *format, ...) PRINTF_LIKE(1, 2);
    void (*log_problem)(const char *format, ...) PRINTF_LIKE(1, 2);
    void (*add_cost)(enum cost_kind kind, uint64_t ns);
    void (*add_rule_time)(os_thread_id tid, uint32_t stage, const char *name, uint64_t ns);
    uint64_t (*frames_at)(uint64_t time_ns, uint64_t *frame_start_ns);
    uint64_t (*current_frame)(uint64_t *start_ns); /* takes no lock */
    os_thread_id (*presenting_thread)(void);       /* that ended the last frame */
    bool (*is_paused)(void);
    bool (*wants_new_numbers)(void); /* true once for each time that the capture asks */

    /* These three never wait for a lock: they give no threads, no call, or do nothing instead. */
    size_t (*list_api_threads)(os_thread_id *tids, size_t capacity);
    struct open_call (*read_open_call)(os_thread_id tid);
    void (*request_thread_setup)(os_thread_id tid);

    enum stage (*stage_of_call)(uint64_t id); /* a command's number will do */

    /* A running thread was in that command's wrapper, or with 0 in none. */
    void (*add_call_sample)(os_thread_id tid, uint32_t command, uint64_t time_ns,
                            uint64_t weight_ns);

    /* The name and number of the command whose wrapper begins at this address, or NULL. */
    const char *(*command_of_wrapper)(uintptr_t address, uint32_t *number);
};

/* The sampler's side of the functions in sampler_host.h. */
struct sampler_calls {
    void (*stop)(void);
    /* Gets the address of the id of this thread's open call. It may be freed as the thread ends. */
    void (*set_up_thread)(uintptr_t open_call_address);
};

/* Starts sampling. Returns NULL, and says why in `problem`, if it cannot. */
typedef const struct sampler_calls *sampler_entry(const struct sampler_host *host,
                                                  const char **problem);
