/* The part of the fake GLES driver in which time passes: its thread, its GPU and its display. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

struct fake_profile {
    const char *name, *renderer;
    bool has_thread;
    bool polls_block;
    bool fences_flush;
    enum {
        FAKE_WAITS_NEVER,
        FAKE_WAITS_IN_SWAP,
        FAKE_SPINS_IN_SWAP,
        FAKE_WAITS_IN_NEXT_DRAW,
    } back_buffer;
};

const struct fake_profile *fake_profile(void);
double fake_setting(const char *name, double fallback);
uint64_t fake_now_ns(void);
void fake_sleep_until(uint64_t time_ns);
void fake_work(uint64_t cpu_ns);

/* Commands, which run in order: on the driver's thread if it has one. */
void fake_queue_draw(uint64_t gpu_ns);
void fake_queue_clear(void);
void fake_queue_barrier(uint64_t gpu_ns);
void fake_queue_link(uint64_t cpu_ns);
void fake_queue_flush(void);

/* Returns the marker's number, which is never 0. */
uint64_t fake_queue_mark(void);

/* The rest first wait for the driver's thread, as every call with a result does. */
void fake_queue_sync(void);

/* When the GPU reaches the marker, or 0 if it has not been flushed. */
uint64_t fake_queue_reached_ns(uint64_t marker);

/* Flushes, and returns when the GPU will be idle. */
uint64_t fake_queue_submit(void);
void fake_queue_swap(int interval);

/* fake_gles_counters.c */
void fake_counters_add_work(uint64_t us);

#pragma GCC visibility pop
