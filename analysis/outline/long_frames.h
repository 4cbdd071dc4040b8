/* What the process did in each long frame: enough to tell a rest from work and from a hold-up. */
#pragma once

#include "analysis/outline/stack_waits.h"
#include "common/capture/records_cpu.h"
#include "common/util/macros.h"

#define LONG_FRAME_NS (50 * NS_PER_MS)

enum frame_activity {
    ACTIVITY_WORK,
    ACTIVITY_GPU,     /* a thread waits for it */
    ACTIVITY_HELD_UP, /* by a lock, a file or an API call */
    ACTIVITY_STOPPED, /* the whole process */
    ACTIVITY_PRESENT, /* a present blocks, although the GPU is idle */
    ACTIVITY_INPUT,   /* a thread that calls the API waits for events, or keeps asking for them */
    ACTIVITY_IDLE,    /* the threads sleep, or wait for a condition */
};

enum long_frame_time {
    /* From the frame's own records: a sum, and then the most that one thread spent. */
    TIME_API_THREADS_RUNNING,
    TIME_FOR_A_CORE,
    TIME_IN_PRESENT,
    TIME_IN_OTHER_CALLS,
    TIME_IN_GPU_WAITS, /* with presents */

    /* Sums from samples and other records, which the frame in progress has too. */
    TIME_API_THREADS_SAMPLED,
    TIME_OTHERS_RUNNING,
    TIME_BLOCKED_IN_CALLS,
    TIME_HELD_UP,
    TIME_FOR_EVENTS,
    TIME_IN_SHORT_SLEEPS,
    TIME_GPU_BUSY,
    TIME_STOPPED,
    TIME_COUNT,
};

struct long_frame {
    uint64_t index; /* among all frames */
    uint64_t start_ns, end_ns;
    float ms[TIME_COUNT];
    float slowdown; /* of work, by waiting for a core */
};

enum {
    WATCHED_THREADS = 256
};

struct watched_thread {
    uint32_t id;
    bool calls_api;
    bool is_held_up;
    uint64_t held_up_since_ns;
};

/* All zero is empty. */
struct long_frames {
    ARRAY(struct long_frame) all;
    struct long_frame open; /* the frame in progress, however long it is */
    struct stack_waits waits;
    struct watched_thread threads[WATCHED_THREADS]; /* by a sampled thread's id, modulo */
    bool has_samples, has_samples_of_api_threads;
    float recent_running_ms, recent_runnable_ms;
};

/* Takes any record but those of frames, which go to the next two. */
void long_frames_add(struct long_frames *frames, const struct record *record);
void long_frames_add_thread(struct long_frames *frames, const struct thread_frame_record *part);
void long_frames_end_frame(struct long_frames *frames, const struct frame_record *frame);

/* Forgets the frame in progress. The next one begins at this moment. */
void long_frames_restart(struct long_frames *frames, uint64_t time_ns);
void long_frames_finish(struct long_frames *frames);

/* NULL if that frame is not long. */
const struct long_frame *long_frames_find(const struct long_frames *frames, size_t index);

enum frame_activity long_frame_activity(const struct long_frame *frame);

/* Whether the threads that call the API wait for events, whatever the others do. */
bool long_frame_awaits_events(const struct long_frame *frame);

/* Whether the threads that call the API are blocked outside it, whatever the others do. */
bool long_frame_waits_in_app(const struct long_frame *frame);

/* Whether no thread did any work to speak of. One that asks for input may do some. */
bool long_frame_is_quiet(const struct long_frame *frame);

static inline uint64_t long_frame_ns(const struct long_frame *frame)
{
    return subtract_or_zero(frame->end_ns, frame->start_ns);
}
