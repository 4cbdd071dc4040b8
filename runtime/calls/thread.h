/*
 * The state of each thread that calls the API. A thread writes only its own counters; the ticker
 * and the presenting thread read them without stopping it.
 */
#pragma once

#include <stdalign.h>
#include <stdatomic.h>

#include "common/capture/records_cpu.h"
#include "common/os/thread.h"
#include "common/util/macros.h"

enum {
    CACHE_LINE_SIZE = 64,
    THREAD_MAX_NESTING = 8,
    THREAD_SLOW_CALL_SLOTS = 256,
    THREAD_SHORT_CALL_SLOTS = 1024,
};

/* `open_call` is 0 outside the API. Else it holds the command, this flag and a call count.
 */
enum {
    OPEN_CALL_COMMAND_MASK = 0x7fff,
    OPEN_CALL_LIGHT = 0x8000,
    OPEN_CALL_COUNT_SHIFT = 16,
};

/* Which code a call timer takes. */
enum call_path {
    CALL_PATH_GENERAL,
    CALL_PATH_EXACT,
    CALL_PATH_LIGHT,
};

struct call_counter {
    _Atomic uint64_t count;
    _Atomic uint64_t self_ticks;
    _Atomic uint64_t lead_in_ticks;
    _Atomic uint64_t bytes;
};

struct nested_call {
    uint64_t outer_call;
    uint64_t start_ticks;
};

struct slow_call {
    uint64_t start_ticks;
    uint64_t ticks;
    uint64_t frame;
    uint32_t command;
};

struct finished_call {
    uint64_t start_ticks;
    uint32_t ticks;
    uint32_t command;
};

struct last_flush {
    uint64_t renders; /* thread_work_renders then */
    uint32_t command;
    uint32_t rendering_command; /* of the last one that had something to flush */
};

struct buffer_work;
struct thread_recorded;
struct zone_tree;

struct thread {
    _Atomic uint64_t open_call;
    _Atomic uint64_t since_ticks; /* the last start or end of an exact call */
    uint64_t slow_call_ticks;
    uint64_t short_call_ticks;  /* SHORT_CALL_MIN_US */
    _Atomic uint32_t path;      /* others may set CALL_PATH_GENERAL, to have their requests seen */
    _Atomic uint32_t user_zone; /* the innermost; beside `open_call`, so that one look sees both */
    _Atomic uint64_t api_ticks; /* in exact calls; it grows before `open_call` is cleared */
    struct zone_tree *_Atomic zone_tree;
    struct buffer_work *last_buffer_work; /* the Vulkan layer's */

    /* Set with thread_request, and served on the thread's next way into the API. */
    alignas(CACHE_LINE_SIZE) atomic_bool wants_light;
    atomic_bool wants_sampler_setup;

    /* Written by the thread, on the general path. */
    atomic_bool light;
    _Atomic uint32_t light_switches;
    _Atomic uint64_t waiting_running_ns;    /* on a core inside finished waits and presents */
    _Atomic uint64_t wait_start_running_ns; /* its CPU clock when the open one began, or 0 */
    uint32_t depth;
    struct nested_call nested_calls[THREAD_MAX_NESTING];
    _Atomic uint32_t slow_calls_written;
    _Atomic uint32_t short_calls_written;
    _Atomic uint64_t short_calls_dropped;
    _Atomic uint32_t used_count;
    struct {
        _Atomic uint64_t draws, upload_bytes, readback_bytes;
    } submitted; /* in Vulkan */

    /* The thread's alone: what it draws to, and the part of its work that surfaces have got. */
    uint64_t surface;
    struct frame_work_record credited;
    uint64_t credited_working_ns, credited_renders; /* in place of draws that are not seen */
    struct last_flush last_flush;

    /* Fixed, or written once before `ended`. */
    uint32_t id;
    os_thread_id tid;
    uint64_t runnable_from_ns; /* before then, its waits for a core are not asked for */
    atomic_bool ended;
    uint64_t end_ns;
    uint64_t end_running_ns;
    uint64_t end_runnable_ns;
    char end_name[THREAD_NAME_SIZE];
    struct thread_recorded *recorded;

    /* Written by the ticker. */
    alignas(CACHE_LINE_SIZE) _Atomic uint32_t slow_calls_read;
    _Atomic uint32_t short_calls_read;
    struct thread *_Atomic next;

    alignas(CACHE_LINE_SIZE) struct slow_call slow_calls[THREAD_SLOW_CALL_SLOTS];
    struct finished_call short_calls[THREAD_SHORT_CALL_SLOTS];
    uint16_t used[COMMAND_LIMIT]; /* the commands that it has called, so readers skip the rest */
    struct call_counter calls[COMMAND_LIMIT];
};

/* Static TLS is scarce in a library opened by dlopen: docs/architecture.md lists all four. */
extern HIDDEN _Thread_local struct thread *thread_current
    __attribute__((tls_model("initial-exec")));

/* The thread sets its path before it looks for requests, so with this order none is missed. */
static inline void thread_request(struct thread *thread, atomic_bool *request, bool value)
{
    atomic_store_explicit(request, value, memory_order_seq_cst);
    atomic_store_explicit(&thread->path, CALL_PATH_GENERAL, memory_order_seq_cst);
}

/* The number of the innermost command that the thread is in, or 0. */
static inline uint32_t thread_open_command(const struct thread *thread)
{
    return atomic_load_explicit(&thread->open_call, memory_order_relaxed) & OPEN_CALL_COMMAND_MASK;
}

/*
 * The thread's time in exact API calls, the open one included. Another thread may get too much,
 * as a call ends.
 */
static inline uint64_t thread_api_ticks(const struct thread *thread, uint64_t now_ticks)
{
    uint64_t open_call = atomic_load_explicit(&thread->open_call, memory_order_acquire);
    uint64_t open = 0;
    if (open_call && !(open_call & OPEN_CALL_LIGHT))
        open = subtract_or_zero(now_ticks,
                                atomic_load_explicit(&thread->since_ticks, memory_order_acquire));
    return open + atomic_load_explicit(&thread->api_ticks, memory_order_relaxed);
}

/* Once it is true, the thread's `end_` fields may be read. */
static inline bool thread_has_ended(const struct thread *thread)
{
    return atomic_load_explicit(&thread->ended, memory_order_acquire);
}

/* Adds to a counter that only the calling thread writes, without a locked instruction. */
static inline void counter_add(_Atomic uint64_t *counter, uint64_t amount)
{
    uint64_t value = atomic_load_explicit(counter, memory_order_relaxed);
    atomic_store_explicit(counter, value + amount, memory_order_release);
}
