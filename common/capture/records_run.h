/* Records about the run as a whole. All times in a capture are nanoseconds since its start. */
#pragma once

#include "common/capture/codec.h"

struct process_record {
    const char *program;
    const char *drawprof_version;
    const char *run_id; /* lets `drawprof run` recognise its captures */
    uint32_t pid;
    uint64_t start_unix_ns;
    uint64_t start_monotonic_ns;
    uint64_t interval_ns;
    uint64_t stall_ns;
};

/* Text that other records refer to by number. */
struct name_record {
    uint32_t id;
    const char *text;
};

/* Something that the reader of a report should know. RECORD_UNKNOWN_COMMAND holds a name. */
struct note_record {
    const char *text;
};

enum drop_kind {
    DROP_RECORDS,
    DROP_LOG_LINES,
    DROP_SLOW_CALLS,
    DROP_CALLS,
    DROP_GPU_SPANS,
    DROP_GPU_DRAWS,
    DROP_GPU_COUNTERS, /* passes and dispatches */
    DROP_KIND_COUNT,
};

/* Where drawprof's own time goes. */
enum cost_kind {
    COST_HOOKS,
    COST_RECORDER,
    COST_SAMPLER,
    COST_HUD_CPU,
    COST_HUD_GPU,
    COST_QUERIES_GPU,
    COST_KIND_COUNT,
};

/* RECORD_DROP counts things and RECORD_COST nanoseconds, since the last record of that kind. */
struct self_stat_record {
    uint64_t time_ns;
    uint32_t kind;
    uint64_t amount;
};

/* drawprof's own thread did not run, so nothing in the process did. Stops come in order. */
struct process_stop_record {
    uint64_t start_ns;
    uint64_t duration_ns;
};

enum end_reason {
    END_EXIT,
    END_SIZE_LIMIT,
    END_SAVED, /* a copy, made while the program ran on */
};

struct end_record {
    uint64_t time_ns;
    uint32_t reason;
};

record_coder process_record_code, name_record_code, note_record_code, self_stat_record_code,
    process_stop_record_code, end_record_code;
