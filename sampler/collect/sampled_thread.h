/* One thread of the program, as the collector sees it. */
#pragma once

#include "sampler/collect/fault_credit.h"
#include "sampler/collect/inferred_waits.h"
#include "sampler/collect/sampling_context.h"
#include "sampler/collect/thread_reader.h"
#include "sampler/collect/thread_source.h"

enum sampled_thread_state {
    THREAD_IGNORED,
    THREAD_PROBED, /* sampled only to learn its start function */
    THREAD_SAMPLED,
};

enum start_match {
    START_UNKNOWN,
    START_MATCHES,
    START_DIFFERS,
};

struct sampled_thread {
    struct thread_identity identity;
    enum sampled_thread_state state;
    enum start_match start;
    uint32_t probe_count;
    bool is_gone;

    /* Kept by the thread table. */
    bool is_own;
    bool was_busy;
    bool held_mutex; /* that a sampled thread waited for */
    uint64_t found_ns;
    uint64_t reviewed_running_ns;
    uint64_t unsampled_ns;

    uint64_t running_ns; /* its CPU clock, when last read */
    uint64_t last_ran_ns;
    uint64_t explained_running_ns; /* up to here the clock is covered by samples */
    struct thread_source *source;

    /* Its time in the kernel, where that gets no snapshots. Both count since the last tick. */
    uint64_t kernel_sent_ns;
    struct fault_credit fault_credit;
    struct raw_sample fault; /* the latest that was sampled */
    ARRAY(struct stack_frame) fault_frames;

    struct open_call last_call; /* that it was seen in, with the earliest time known for it */

    /* At the last look at its waits. */
    uint64_t looked_ns;
    uint64_t looked_running_ns;
    struct scheduling_totals scheduling;
    bool has_switches;
    struct open_wait wait;
    uintptr_t wait_mutex; /* the address of what may be a mutex, or 0 */

    struct thread_switches switches;
    struct inferred_waits inferred_waits; /* while it has no switches */
};

void sampled_thread_set_state(struct sampled_thread *thread, struct sampling_context *context,
                              enum sampled_thread_state state);

/* Once a round: queues the samples of the time since the last look. */
void sampled_thread_poll(struct sampled_thread *thread, struct sampling_context *context);

/* Only in the state THREAD_IGNORED. */
void sampled_thread_finish(struct sampled_thread *thread);
