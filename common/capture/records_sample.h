/*
 * Records of the stack sampler. A sample names a call, which names its caller and a location, which
 * names a function, which names a module. Each is defined before its first use, with numbers that
 * count up from 1. To bound its memory the writer may start again at 1; the new meaning then holds.
 */
#pragma once

#include "common/capture/codec.h"
#include "common/capture/stage.h"

enum sample_record_kind {
    RECORD_SAMPLER = RECORD_FIRST_OF_SAMPLER,
    RECORD_MODULE,
    RECORD_FUNCTION,
    RECORD_LOCATIONS,
    RECORD_CALLS,
    RECORD_SAMPLED_THREAD,
    RECORD_SAMPLES,
    RECORD_LOST_SAMPLES,
    RECORD_UNSAMPLED_THREAD,
    RECORD_STAGE_RULE,
};

enum {
    SAMPLE_BATCH_SIZE = 256,
    SAMPLE_MAX_DEPTH = 256,
    SAMPLE_MODULE_LIMIT = 1 << 16,
    SAMPLE_ID_LIMIT = 1 << 20, /* of functions, of locations and of calls */
};

/* Modules that are not files. */
#define JIT_MODULE_NAME "[jit]"
#define UNKNOWN_MODULE_NAME "[unknown]"
#define VDSO_MODULE_NAME "[vdso]"

enum sample_source {
    SOURCE_NONE, /* only blocked threads are sampled */
    SOURCE_PERF,
    SOURCE_TIMER,
    SOURCE_SUSPEND, /* each thread is stopped for a moment, whether it runs or not */
    SOURCE_COUNT,
};

/* Sampling has begun. It comes again when another source has taken most of the samples. */
struct sampler_record {
    uint32_t source;
    uint64_t period_ns; /* as asked for */
};

struct module_record {
    uint32_t id;
    const char *path;     /* or a name in brackets, for code that has no file */
    const char *build_id; /* in hex, or "" */
};

/* Offsets are addresses as the module's file gives them; for generated code, as they were. */
struct function_record {
    uint32_t id;
    uint32_t module;
    uint64_t offset;
    const char *name; /* not demangled; "" if it has none */

    /* If so, late names apply to it, and it lay at its offset plus `bias`. */
    bool may_be_generated;
    uint64_t bias;
};

struct sample_location {
    uint32_t function;
    uint64_t offset; /* from the function's start; in a caller, within the call instruction */
};

struct locations_record {
    uint32_t first_id;
    uint32_t count;
    struct sample_location locations[SAMPLE_BATCH_SIZE];
};

struct sample_call {
    uint32_t caller; /* an earlier call, or 0 for the outermost */
    uint32_t location;
};

struct calls_record {
    uint32_t first_id;
    uint32_t count;
    struct sample_call calls[SAMPLE_BATCH_SIZE];
};

/* Sent again when something changes. Unlike a tid, `id` is unique. */
struct sampled_thread_record {
    uint32_t id;
    uint32_t tid;
    const char *name;
    bool calls_api;
};

enum sample_state {
    SAMPLE_RUNNING,
    SAMPLE_BLOCKED,
    SAMPLE_KERNEL, /* in the kernel, entered from its stack; it has none if that is not known */
    SAMPLE_MISSED, /* on a core, with no source or no room for the sample; no stack */
    SAMPLE_STATE_COUNT,
};

/* Why unwinding stopped. */
enum stack_end {
    STACK_END_ROOT,
    STACK_END_COPY,      /* the stack goes on beyond what was copied or can be read */
    STACK_END_JIT,       /* no way out of generated code was found */
    STACK_END_NO_RULE,   /* code in a module without unwind rules */
    STACK_END_REGISTER,  /* a rule needs a register that is not known */
    STACK_END_NO_MODULE, /* an address that is not code, or no longer */
    STACK_END_DEPTH,
    STACK_END_COUNT,
};

/* Stands for the `weight_us` of one thread's time that end at `time_us`. */
struct sample {
    uint32_t thread;
    uint32_t weight_us;
    uint64_t time_us;
    uint64_t frame;  /* in progress at time_us */
    uint32_t caller; /* a call, or 0 */
    uint32_t leaf;   /* a location, or 0 if there is no stack */
    uint8_t state;
    uint8_t stage;
    uint8_t end;
    bool stall;
    bool guessed;   /* some callers were found without an unwind rule, or beyond the copy */
    bool estimated; /* the kernel's time was not seen under this stack, but inferred to be there */
};

struct samples_record {
    uint32_t count;
    struct sample samples[SAMPLE_BATCH_SIZE];
};

struct lost_samples_record {
    uint64_t time_ns;
    uint64_t count;
};

enum unsampled_reason {
    UNSAMPLED_NOT_CHOSEN,
    UNSAMPLED_NEEDS_SIGNAL, /* it gets a timer only if the user names it */
    UNSAMPLED_BLOCKS_SIGNAL,
    UNSAMPLED_SMALL_SIGNAL_STACK,
    UNSAMPLED_NO_RESOURCES,
    UNSAMPLED_CANNOT_SUSPEND,
    UNSAMPLED_REASON_COUNT,
};

/* About how often a thread without samples is reported. */
#define UNSAMPLED_REPORT_NS NS_PER_S

/* A thread ran for this long without being sampled, since its last record of this kind. */
struct unsampled_thread_record {
    uint64_t time_ns;
    uint32_t tid;
    const char *name;
    uint32_t reason;
    uint64_t running_ns;
};

/* One pattern of the rules that the program ran with, in the file's order. */
struct stage_rule_record {
    const char *stage;
    const char *pattern;
};

const char *sample_source_name(enum sample_source source);

record_coder sampler_record_code, module_record_code, function_record_code, locations_record_code,
    calls_record_code, sampled_thread_record_code, samples_record_code, lost_samples_record_code,
    unsampled_thread_record_code, stage_rule_record_code;
