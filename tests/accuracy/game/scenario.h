/* A scenario, as tests/accuracy/scenarios.py passes it in arguments of the form NAME=NUMBER,
 * and stutter=FRAME,THREAD,SITE,NS,ROUTINE. */
#pragma once

#include <stdint.h>

enum pacing {
    PACING_NONE, /* also vsync, which is the driver's business */
    PACING_SLEEP,
    PACING_SPIN,
    PACING_AUDIO_DEVICE, /* the thread itself waits for room in the sound buffer */
    PACING_AUDIO_THREAD, /* it waits for a mixer, which waits for the device */
};

enum {
    MAX_STUTTERS = 16
};

/* Whose part of a frame a stutter is planted in. */
enum site_thread {
    THREAD_GAME,
    THREAD_GUEST,
    THREAD_WORKER,   /* the game gives it a job in each frame, and waits for that */
    THREAD_SAVER,    /* it holds the lock meanwhile */
    THREAD_RECORDER, /* whichever thread makes the draws */
    THREAD_GPU,
};

/* Where its routine is called. */
enum site {
    SITE_NONE, /* there is no routine, but more of the usual work */
    SITE_TOP,
    SITE_TOP_INLINED, /* through a one-liner */
    SITE_NESTED,      /* in a function that has a part of the usual work */
    SITE_NESTED_INLINED,
};

struct stutter {
    uint64_t frame;
    enum site_thread thread;
    enum site site;
    uint64_t ns;
    const char *routine;
};

/* How the driver holds back a program that is ahead of the GPU or the display. */
enum throttle {
    THROTTLE_BEFORE_DRAWING, /* it sleeps in the acquire, or in GL's first clear */
    THROTTLE_ON_ITS_THREAD,  /* the same on a thread of the driver, for which a swap waits */
    THROTTLE_IN_PRESENT,
    THROTTLE_BY_SPINNING, /* in the present; in Vulkan the GPU also waits for its image */
};

/* The times of work are a frame's mean. */
#define SCENARIO_FIELDS(FIELD)                                                                    \
    FIELD(seed)                                                                                   \
    FIELD(frames)                                                                                 \
    FIELD(api)       /* enum api */                                                               \
    FIELD(in_flight) /* frames; with 1, the CPU and the GPU take turns */                         \
    FIELD(passes)                                                                                 \
    FIELD(barrier_ns) /* of the GPU's time, after each pass */                                    \
    FIELD(split)      /* another thread submits and presents */                                   \
    FIELD(bystander)  /* the percentage of its time that an unrelated thread works */             \
    FIELD(on_change)  /* it draws only after input */                                             \
    FIELD(jitter)     /* the percentage by which a frame's work may differ */                     \
    FIELD(guest_lead) /* frames; with 1 it takes turns with `game`, and 0 is no guest */          \
    FIELD(guest_ns)                                                                               \
    FIELD(program_ns)                                                                             \
    FIELD(driver_ns) /* for draws */                                                              \
    FIELD(draw_ns)   /* for one of them */                                                        \
    FIELD(gpu_ns)                                                                                 \
    FIELD(pacing) /* enum pacing */                                                               \
    FIELD(period_ns)                                                                              \
    FIELD(present_mode)  /* enum present_mode */                                                  \
    FIELD(has_call_tree) /* usual work is spread over several functions and leaves */             \
    FIELD(locker)        /* enum site_thread; with a call tree it takes the lock in each frame */ \
    FIELD(worker_ns)     /* the part of program_ns that is the worker's job */                    \
    FIELD(compile_ns)    /* for one pipeline */                                                   \
    FIELD(upload_ns)     /* for one texture */                                                    \
    /* Only the simulation reads the rest. */                                                     \
    FIELD(source)      /* enum sample_source; SOURCE_NONE is `--sample off` */                    \
    FIELD(samples_all) /* `--sample all` */                                                       \
    FIELD(refresh_ns)                                                                             \
    FIELD(tells_refresh)                                                                          \
    FIELD(throttle)  /* enum throttle */                                                          \
    FIELD(slows_gpu) /* to as little as half its speed, to keep it 90% busy */

struct scenario {
#define DECLARE(name) uint64_t name;
    SCENARIO_FIELDS(DECLARE)
#undef DECLARE
    struct stutter stutters[MAX_STUTTERS];
    unsigned stutter_count;
};

extern struct scenario scenario;

/* Ends the program at an argument that it does not know. */
void scenario_read(int count, char **arguments);

/* NULL if none is planted there. */
const struct stutter *stutter_at(enum site_thread thread, uint64_t frame);

/* What a stutter without a routine adds to the usual work. */
uint64_t stutter_more_ns(enum site_thread thread, uint64_t frame);

/* From 0 to 1, and the same for the same seed and numbers. */
double scenario_random(uint64_t stream, uint64_t index);
