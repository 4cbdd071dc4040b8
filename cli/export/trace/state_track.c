#include "cli/export/trace/state_track.h"

#include <string.h>

#include "common/util/checked_alloc.h"

enum {
    MAX_PENDING = 2048,
    MAX_WAITS = 256,

    /* Samples jitter. Without this, each would be a slice of its own. */
    CLOSED_HOLE_US = 100,
};

static void write_open(struct state_track *states)
{
    if (states->open.start_us < states->open.end_us)
        state_slices_add(&states->slices, states->open);
}

static void lay(struct state_track *states, struct thread_state state)
{
    struct thread_state *open = &states->open;
    state.start_us = MAX(state.start_us, states->laid_until_us);
    if (state.start_us >= state.end_us)
        return;
    states->laid_until_us = state.end_us;
    if (open->start_us < open->end_us && open->wait == state.wait &&
        state.start_us - open->end_us <= (state.wait ? 0 : CLOSED_HOLE_US)) {
        open->end_us = state.end_us;
        return;
    }
    write_open(states);
    *open = state;
}

/* Lays the waits, and from `running_from_us` on fills the time before each with running. */
static void lay_waits(struct state_track *states, uint64_t running_from_us)
{
    ARRAY_FOR_EACH (wait, &states->waits) {
        lay(states, (struct thread_state){running_from_us, wait->start_us});
        lay(states, *wait);
    }
    states->waits.count = 0;
}

/* A running sample stands for time on a core, so it reaches back past the waits within it. */
static void add_running(struct state_track *states, struct thread_state running)
{
    for (size_t i = states->waits.count; i-- > 0;) {
        const struct thread_state *wait = &states->waits.items[i];
        if (wait->end_us <= running.start_us)
            break;
        running.start_us = subtract_or_zero(running.start_us, wait->end_us - wait->start_us);
    }
    lay_waits(states, running.start_us);
    lay(states, running);
}

static void add_wait(struct state_track *states, struct thread_state wait)
{
    if (states->waits.count == MAX_WAITS)
        lay_waits(states, UINT64_MAX);
    if (states->waits.count > 0)
        wait.start_us = MAX(wait.start_us, states->waits.items[states->waits.count - 1].end_us);
    if (wait.start_us < wait.end_us)
        CHECK_ALLOC(ARRAY_PUSH(&states->waits, wait));
}

static void take_pending(struct state_track *states, size_t count)
{
    struct thread_state *pending = states->pending.items;
    for (size_t i = 0; i < count; i++) {
        if (pending[i].wait)
            add_wait(states, pending[i]);
        else
            add_running(states, pending[i]);
    }
    states->pending.count -= count;
    if (states->pending.count > 0)
        memmove(pending, pending + count, states->pending.count * sizeof *pending);
}

void state_track_add(struct state_track *states, struct thread_state state)
{
    CHECK_ALLOC(ARRAY_PUSH(&states->pending, state));
    struct thread_state *pending = states->pending.items;
    size_t index = states->pending.count - 1;
    for (; index > 0 && pending[index - 1].end_us > state.end_us; index--)
        pending[index] = pending[index - 1];
    pending[index] = state;
    if (states->pending.count == MAX_PENDING)
        take_pending(states, MAX_PENDING / 4);
}

void state_track_finish(struct state_track *states)
{
    take_pending(states, states->pending.count);
    lay_waits(states, UINT64_MAX);
    write_open(states);
    state_slices_finish(&states->slices);
    ARRAY_FINISH(&states->pending);
    ARRAY_FINISH(&states->waits);
}
