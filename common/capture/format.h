/* The outline of a capture file. docs/capture-format.md describes it in full. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CAPTURE_MAGIC "DRAWPROF"
#define CAPTURE_SUFFIX ".dprof"

enum {
    CAPTURE_VERSION = 2,
    CAPTURE_MAGIC_SIZE = 8,
    CAPTURE_HEADER_SIZE = 12, /* the magic, then the version in four bytes, lowest first */
    CAPTURE_MAX_RECORD_SIZE = 16384,
    CAPTURE_MAX_STRING_SIZE = 4096, /* with its NUL */
    CAPTURE_MAX_NAME_SIZE = 512,    /* likewise, of texts that views repeat for each use */
    CAPTURE_LABEL_LIMIT = 1 << 16,
};

/* Nine years. Below it, a start plus a length cannot overflow. */
#define CAPTURE_TIME_LIMIT_NS (UINT64_C(1) << 58)

/* Stands for a figure that could not be measured, which is not the same as 0. */
#define NOT_MEASURED UINT64_MAX

/* A sum that is NOT_MEASURED if a part is. */
static inline uint64_t add_measured(uint64_t a, uint64_t b)
{
    return a == NOT_MEASURED || b == NOT_MEASURED ? NOT_MEASURED : a + b;
}

static inline bool real_is_storable(double value)
{
    return value > -1e40 && value < 1e40;
}

/* A number is never reused or given another meaning. */
enum record_kind {
    /* records_run.h */
    RECORD_PROCESS = 1,
    RECORD_NAME = 2,
    RECORD_NOTE = 3,
    RECORD_DROP = 4,
    RECORD_COST = 5,
    RECORD_END = 6,
    RECORD_UNKNOWN_COMMAND = 7,
    RECORD_PROCESS_STOP = 8,
    RECORD_SYSTEM = 9, /* a note_record with OS_NAME; a capture without one is of Linux */

    /* records_cpu.h */
    RECORD_COMMAND = 16,
    RECORD_THREAD = 17,
    RECORD_THREAD_SLICE = 18,
    RECORD_SLICE = 19,
    RECORD_THREAD_FRAME = 20,
    RECORD_FRAME = 21,
    RECORD_SLOW_CALL = 22,
    RECORD_FRAME_WORK = 23,
    RECORD_SURFACE = 24,
    RECORD_DISPLAY = 25,

    /* records_gpu.h */
    RECORD_GPU_QUEUE = 32,
    RECORD_GPU_SPANS = 33,
    RECORD_PIPELINE = 34,
    RECORD_PIPELINE_NAME = 35,
    RECORD_PIPELINE_FIRST_USE = 36,
    RECORD_GPU_DRAW_SUMS = 37,
    RECORD_GPU_COSTLY_DRAW = 38,
    RECORD_FIXED_STATISTICS = 39, /* records_counter.h */
    RECORD_DRM_USAGE = 40,
    RECORD_PIPELINE_STATISTICS = 41,
    RECORD_SHADER_FOLDER = 42, /* a note_record */
    RECORD_FRAME_SHOWN = 43,

    /* records_counter.h */
    RECORD_COUNTER = 44,
    RECORD_COUNTER_SUMS = 45,
    RECORD_SENSORS = 46,

    /* records_zone.h numbers its kinds within this range. */
    RECORD_FIRST_OF_ZONES = 48,
    RECORD_LAST_OF_ZONES = 55,

    /* records_sample.h numbers its kinds within this range. */
    RECORD_FIRST_OF_SAMPLER = 64,
    RECORD_LAST_OF_SAMPLER = 95,

    /* records_wait.h */
    RECORD_SHORT_CALLS = 96,
    RECORD_SWITCHES = 97,
    RECORD_MUTEX_WAIT = 98,

    /* records_flight.h */
    RECORD_TIER = 112,
    RECORD_GAP = 113,
    RECORD_MARK = 114,
    RECORD_SECOND = 115,
    RECORD_PAGES = 116,    /* pages/layout.h */
    RECORD_PRUNABLE = 117, /* a note_record with the name that drawprof gave the file */
    RECORD_SEGMENT = 118,  /* pages/layout.h */
    RECORD_DRIVER = 119,   /* a note_record with the name of a file that unwrapped draws go to */
};
