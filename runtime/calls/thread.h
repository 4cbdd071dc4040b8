/*
 * The state of each thread that calls the API. A thread writes only its own counters; the ticker
 * and the presenting thread read them without stopping it.
 */
#pragma once

#include <stdalign.h>
#include <stdatomic.h>

#include "common/capture/records_cpu.h"
#include "common/os/linux/procfs.h"

enum {
    CACHE_LINE_SIZE = 64,
    THREAD_LIMIT = 1024, /* alive at once */
    THREAD_MAX_NESTING = 8,
    THREAD_SLOW_CALL_SLOTS = 256,
};

/* A thread's word is 0 outside the API. Else it holds the command, this flag and a call count. */
enum {
    WORD_COMMAND_MASK = 0x7fff,
    WORD_LIGHT = 0x8000,
    WORD_COUNT_SHIFT = 16,
};

/* Which code a zone takes. */
enum zone_path {
    ZONE_GENERAL,
    ZONE_EXACT,
    ZONE_LIGHT,
};

struct call_counter {
    _Atomic uint64_t count;
    _Atomic uint64_t self_ticks;
    _Atomic uint64_t lead_in_ticks;
    _Atomic uint64_t bytes;
};

struct open_call {
    uint64_t outer_word;
    uint64_t start_ticks;
};

struct slow_call {
    uint64_t start_ticks;
    uint64_t ticks;
    uint64_t frame;
    uint32_t command;
};

struct thread_books;
struct user_tree;

struct thread {
    _Atomic uint64_t word;
    _Atomic uint64_t since_ticks; /* the last start or end of an exact call */
    uint64_t slow_call_ticks;
    _Atomic uint32_t path;      /* others may set ZONE_GENERAL, to have their requests seen */
    _Atomic uint32_t user_zone; /* the innermost; beside the word, so that one look sees both */
    _Atomic uint64_t api_ticks; /* in exact calls; it grows before the word is cleared */
    struct user_tree *_Atomic user_tree;

    /* Requests from other threads. */
    alignas(CACHE_LINE_SIZE) atomic_bool wants_light;
    atomic_bool wants_attention;

    /* Written by the thread, on the general path. */
    atomic_bool light;
    _Atomic uint32_t light_switches;
    _Atomic uint64_t waiting_running_ns;    /* on a core inside finished waits and presents */
    _Atomic uint64_t wait_start_running_ns; /* its CPU clock when the open one began, or 0 */
    uint32_t depth;
    struct open_call open_calls[THREAD_MAX_NESTING];
    _Atomic uint32_t slow_calls_written;
    _Atomic uint32_t used_count;

    /* Fixed, or written once before `ended`. */
    uint32_t id;
    pid_t tid;
    atomic_bool ended;
    uint64_t end_ns;
    uint64_t end_running_ns;
    uint64_t end_runnable_ns;
    char end_name[THREAD_NAME_SIZE];
    struct thread_books *books;

    /* Written by the ticker. */
    alignas(CACHE_LINE_SIZE) _Atomic uint32_t slow_calls_read;
    struct thread *_Atomic next;

    alignas(CACHE_LINE_SIZE) struct slow_call slow_calls[THREAD_SLOW_CALL_SLOTS];
    uint16_t used[COMMAND_LIMIT]; /* the commands that it has called, so readers skip the rest */
    struct call_counter calls[COMMAND_LIMIT];
};

/* The library's only thread-local variable: static TLS is scarce in a library opened by dlopen. */
extern HIDDEN _Thread_local struct thread *thread_current
    __attribute__((tls_model("initial-exec")));

/* Gives the calling thread its state. NULL if there is no room for another. */
struct thread *thread_attach(void);

/* The list may be walked by the ticker, which alone shortens it, and by whoever holds its lock. */
void threads_lock(void);
bool threads_try_lock(void);
void threads_unlock(void);
struct thread *threads_first(void);

// NOLINTBEGIN(bugprone-macro-parentheses): `each` is a declarator
#define THREAD_FOR_EACH(each)                         \
    for (struct thread *each = threads_first(); each; \
         each = atomic_load_explicit(&each->next, memory_order_acquire))
// NOLINTEND(bugprone-macro-parentheses)

/* Ticker only, with the lock: frees a thread that has ended. */
void thread_release_locked(struct thread *thread);

/* In a forked child, where the other threads are gone but still listed. */
bool threads_others_exist(void);
void threads_forget(void);

/* Has the thread call sampler_host_attend on its next way into the API. */
void thread_request_attention(struct thread *thread);

/* Has it change to light or exact zones then. */
void thread_request_light(struct thread *thread, bool light);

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
