/*
 * Reads a running thread's counters, and keeps what was reported of them before. Slices and frames
 * each have baselines of their own, and take the difference.
 */
#pragma once

#include "common/capture/records_wait.h"
#include "runtime/calls/thread.h"
#include "runtime/live/live_stats.h"

struct call_totals {
    uint64_t count;
    uint64_t self_ticks;
    uint64_t lead_in_ticks;
    uint64_t bytes;
};

struct time_baseline {
    uint64_t at_ns;
    uint64_t running_ns;
    uint64_t runnable_ns;
    uint64_t runnable_read_at_ns;
    uint64_t usual_wall_ns; /* about the shortest of the last intervals */
    uint32_t light_switches;
    bool rarely_waits; /* it had hardly waited for a core at that reading */
};

/* What the ticker saw when it last looked at a thread whose calls are sampled. */
struct sampled_call {
    uint64_t open_call;
    uint64_t first_seen_ticks;
    uint64_t last_seen_ticks;
    uint64_t lead_ticks; /* how long before the first sample the call probably began */
    uint64_t last_seen_frame;
    uint64_t calls; /* at the last review */
    uint64_t reviewed_at_ns;
    uint64_t busy_at_ns;

    /* Whether stack samples give the times, and how much each source has lately found. */
    bool samples_serve;
    uint64_t doubted_at_ns;
    double looked_ns, stack_sampled_ns;
};

/* In a fifth of a second. The first is five a frame at 500 fps. */
enum {
    BATCH_SYNCHRONIZING_CALLS = 512,
    BATCH_OTHER_CALLS = 64,
};

struct short_call_group {
    uint32_t count;
    uint32_t shortest_us; /* that is kept */
};

/* The short calls that are yet to be sent. */
struct short_call_batch {
    uint64_t sent_ns;
    uint64_t left_out;
    uint64_t dropped; /* the baseline of the thread's short_calls_dropped */
    struct short_call_group synchronizing, others;
    uint32_t count;
    struct short_call calls[BATCH_SYNCHRONIZING_CALLS + BATCH_OTHER_CALLS];
};

struct thread_recorded {
    /* Under the threads' lock. */
    struct time_baseline frame_time;
    uint64_t frame_waiting_running_ns;
    bool frames_have_its_end;
    struct call_totals frame_stages[STAGE_COUNT];
    struct frame_work_record frame_work;

    /* From the sampler. */
    _Atomic uint64_t stack_sampled_at_ns;
    _Atomic uint64_t uncompared_ns;

    /* The ticker's. */
    struct time_baseline slice_time;
    struct sampled_call sampled_call;
    char announced_name[THREAD_NAME_SIZE];
    bool announced;
    struct thread_window window;
    struct short_call_batch short_calls;
    struct call_totals slice_calls[COMMAND_LIMIT]; /* in the order of the thread's `used` */
    _Atomic uint64_t sampled_ticks[COMMAND_LIMIT];
    _Atomic uint64_t unspread_ns[COMMAND_LIMIT]; /* of stack samples; the sampler adds to it */
};

/*
 * Sets the baselines of the calling thread to now. If it `may_be_brief`, its waits for a core are
 * measured only once it has lived for a while, since asking costs more than starting a thread.
 */
void thread_recorded_init(struct thread *thread, bool may_be_brief);

/* Notes the calling thread's times as it ends. */
void thread_recorded_end(struct thread *thread);

/* Makes all zero again, without touching the pages that the thread never used. */
void thread_recorded_clear(struct thread *thread);

/* One look at a thread. Its totals include the call that is still open. */
struct thread_snapshot {
    const struct thread *thread;
    uint32_t used_count;
    uint32_t open_command;
    uint64_t open_self_ticks;
};

struct thread_snapshot thread_snapshot_take(const struct thread *thread);
struct call_totals thread_snapshot_totals(const struct thread_snapshot *snapshot, uint32_t command);

/*
 * How far `total` is above `baseline`, which moves up by as much. A total that included an open
 * call can be read a little lower next time; the baseline then stays.
 */
uint64_t take_delta(uint64_t *baseline, uint64_t total, uint64_t at_most);

/* How far `totals` is above `baseline`, which moves up to it. */
struct call_totals take_call_deltas(struct call_totals *baseline, struct call_totals totals);

/* How the thread has spent its time since `baseline`, which moves up to `now_ns`. Makes system
 * calls.
 */
struct thread_time take_time_deltas(struct time_baseline *baseline, const struct thread *thread,
                                    uint64_t now_ns);
