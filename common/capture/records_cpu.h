/* Records about threads, their calls and frames. */
#pragma once

#include "common/capture/codec.h"
#include "common/capture/stage.h"

enum {
    COMMAND_LIMIT = 4096,
    THREAD_LIMIT = 1024, /* that call the API and are alive at once */
    THREAD_SLICE_MAX_CALLS = 256,
};

/* Defines a command's number before its first use. The number holds for this capture alone. */
struct command_record {
    uint32_t id;
    uint32_t api;
    uint32_t stage;
    const char *name;
};

/* Defines a thread that calls the API, again when it is renamed. Unlike a tid, `id` is unique. */
struct thread_record {
    uint32_t id;
    uint32_t tid;
    const char *name;
};

/* How a thread spent some time. It was blocked for the rest of it. */
struct thread_time {
    uint64_t wall_ns;
    uint64_t running_ns;  /* or NOT_MEASURED */
    uint64_t runnable_ns; /* or NOT_MEASURED */
    bool light;           /* times of stages that are not slow are sampled, wholly or in part */
};

/* In the stage `draw`, the `bytes` of calls count the draws of multi-draws beyond one each. */
static inline uint64_t draws_of(uint64_t count, uint64_t bytes)
{
    return count + bytes;
}

struct slice_calls {
    uint32_t command;
    uint64_t count;
    uint64_t self_ns;
    uint64_t lead_in_ns; /* or NOT_MEASURED */
    uint64_t bytes;
};

/* One thread's part of the next slice_record. Calls that do not fit follow with a wall time of 0.
 */
struct thread_slice_record {
    uint32_t thread;
    struct thread_time time;
    uint32_t call_count;
    struct slice_calls calls[THREAD_SLICE_MAX_CALLS];
};

/* Ends a slice, a fifth of a second or less, which began where the last one ended. */
struct slice_record {
    uint64_t end_ns;
    bool ends_window;
};

struct frame_stage {
    uint64_t count;
    uint64_t self_ns;
    uint64_t bytes;
};

/* One thread's part of the next frame_record. Absent if the thread slept through it in `app`. */
struct thread_frame_record {
    uint32_t thread;
    struct thread_time time;
    uint64_t working_ns; /* running outside `wait` and `present`, or NOT_MEASURED */
    struct frame_stage stages[STAGE_COUNT];
};

/* Frame `index` ends when present `index` returns. Frame 0 begins with the capture. */
struct frame_record {
    uint64_t index;
    uint64_t end_ns;
    uint64_t duration_ns;
    uint64_t cpu_ns; /* the largest working_ns, or NOT_MEASURED */
    uint32_t thread; /* that presented */
};

/*
 * What the next frame_record shows, where that is not what its threads called: in Vulkan, the
 * contents of the command buffers that were submitted.
 */
struct frame_work_record {
    uint64_t draws;
    uint64_t upload_bytes, readback_bytes;
};

/* A surface's presents since its last such record. It is part of the next slice. */
struct surface_record {
    uint32_t id;
    uint64_t width, height; /* or NOT_MEASURED */
    uint64_t presents;
    uint64_t frames; /* those of them that ended one */
};

enum present_mode {
    PRESENT_MODE_UNKNOWN,
    PRESENT_MODE_IMMEDIATE, /* also a swap interval of 0 */
    PRESENT_MODE_MAILBOX,
    PRESENT_MODE_FIFO, /* also relaxed, and any other swap interval */
    PRESENT_MODE_COUNT,
};

/* How a surface's presents reach the display from now on. Sent again when that changes. */
struct display_record {
    uint32_t surface;
    uint32_t mode;
    uint32_t interval;   /* refreshes for each present, with PRESENT_MODE_FIFO */
    uint64_t refresh_ns; /* or NOT_MEASURED */
};

/* A call of over a millisecond. */
struct slow_call_record {
    uint32_t thread;
    uint32_t command;
    uint64_t frame; /* in which it returned */
    uint64_t start_ns;
    uint64_t duration_ns;
    bool sampled; /* seen from outside, so good to about a millisecond */
};

record_coder command_record_code, thread_record_code, thread_slice_record_code, slice_record_code,
    thread_frame_record_code, frame_record_code, frame_work_record_code, surface_record_code,
    display_record_code, slow_call_record_code;
