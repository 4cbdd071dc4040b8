/*
 * Reads a running thread's counters, and keeps what was reported of them before. Slices and frames
 * each have marks of their own, and take the difference.
 */
#pragma once

#include "runtime/calls/thread.h"

struct call_totals {
    uint64_t count;
    uint64_t self_ticks;
    uint64_t lead_in_ticks;
    uint64_t bytes;
};

struct time_mark {
    uint64_t at_ns;
    uint64_t running_ns;
    uint64_t runnable_ns;
    uint64_t runnable_read_at_ns;
    uint64_t usual_wall_ns; /* about the shortest of the last stretches */
    uint32_t light_switches;
    bool is_calm; /* it had hardly waited for a core at that reading */
};

/* What the ticker saw when it last looked at a thread with light zones. */
struct light_watch {
    uint64_t word;
    uint64_t first_seen_ticks;
    uint64_t last_seen_ticks;
    uint64_t lead_ticks; /* how long before the first look the call probably began */
    uint64_t last_seen_frame;
    uint64_t calls; /* at the last review */
    uint64_t reviewed_at_ns;
    uint64_t busy_at_ns;
};

struct thread_books {
    /* Under the threads' lock. */
    struct time_mark frame_time;
    uint64_t frame_waiting_running_ns;
    bool frames_have_its_end;
    struct call_totals frame_stages[STAGE_COUNT];

    /* The ticker's. */
    struct time_mark slice_time;
    struct light_watch watch;
    char announced_name[THREAD_NAME_SIZE];
    bool announced;
    struct frame_stage window_stages[STAGE_COUNT];
    bool window_was_light;
    bool saw_window_begin;
    struct call_totals slice_calls[COMMAND_LIMIT]; /* in the order of the thread's `used` */
    _Atomic uint64_t sampled_ticks[COMMAND_LIMIT];
};

/* Sets the marks of the calling thread to now. */
void books_open(struct thread *thread);

/* One look at a thread. Its totals include the call that is still open. */
struct thread_reading {
    const struct thread *thread;
    uint32_t used_count;
    uint32_t open_command;
    uint64_t open_self_ticks;
};

struct thread_reading books_read(const struct thread *thread);
struct call_totals books_read_command(const struct thread_reading *reading, uint32_t command);

/*
 * What `total` has gained over `mark`, which moves up by as much. A total that included an open
 * call can be read a little lower next time; the mark then stays.
 */
uint64_t books_advance(uint64_t *mark, uint64_t total, uint64_t at_most);

/* What `totals` has gained over `mark`, which moves up to it. */
struct call_totals books_advance_calls(struct call_totals *mark, struct call_totals totals);

/* How the thread has spent its time since `mark`, which moves up to `now_ns`. Makes system calls.
 */
struct thread_time books_advance_time(struct time_mark *mark, const struct thread *thread,
                                      uint64_t now_ns);

/* Counters are read a moment apart, so their sum can pass the wall time. Scales one part to fit. */
uint64_t books_fit(uint64_t part_ns, uint64_t sum_ns, uint64_t wall_ns);
