/* One thread of the program, as the collector sees it. */
#pragma once

#include "sampler/collect/blocked_time.h"
#include "sampler/collect/thread_source.h"

enum target_state {
    TARGET_IGNORED,
    TARGET_PROBED, /* sampled only to learn its start function */
    TARGET_SAMPLED,
};

enum start_match {
    START_UNKNOWN,
    START_MATCHES,
    START_DIFFERS,
};

struct target {
    struct thread_identity identity;
    enum target_state state;
    enum start_match start;
    uint32_t probe_count;
    bool is_gone;

    /* Kept by the census. */
    bool is_own;
    bool was_busy;
    uint64_t census_running_ns;
    uint64_t unsampled_ns;

    /* Its CPU clock, at the last look. */
    uint64_t running_ns;
    uint64_t looked_ns;
    uint64_t looked_position; /* in its ring */
    uint64_t last_ran_ns;
    uint64_t explained_running_ns; /* up to here the clock is covered by samples */
    struct source source;

    /* The wait that it is in, whose time is sent in pieces. */
    bool is_blocked;
    uint64_t runnable_ns; /* all its time waiting for a core, when last read; or NOT_MEASURED */
    struct raw_sample wait;
    ARRAY(struct frame) wait_frames;
    struct blocked_ledger ledger;
};

void target_set_state(struct target *target, struct sampling *sampling, enum target_state state);

/* Once a round: queues the samples of the time since the last look. */
void target_poll(struct target *target, struct sampling *sampling);

/* Queues what is left. Unless the thread is gone, its signal stack stays for ever. */
void target_finish(struct target *target, struct sampling *sampling);
