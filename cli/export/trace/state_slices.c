#include "cli/export/trace/state_slices.h"

#include "common/util/checked_alloc.h"

enum {
    SHORT_US = 2000,
    MAX_LISTED = 3, /* a row of no more keeps its states */
    MAX_ROW_US = 16000,
    MAX_ROW_STATES = 128,
};

static uint64_t length_us(const struct thread_state *state)
{
    return state->end_us - state->start_us;
}

static struct trace_slice slice_of(const struct state_slices *slices, struct thread_state state)
{
    return (struct trace_slice){.track = slices->track,
                                .name = state.wait ? state.wait : "running",
                                .category = state.wait ? "blocked" : "running",
                                .start_ns = state.start_us * NS_PER_US,
                                .end_ns = state.end_us * NS_PER_US,
                                .frame = NOT_MEASURED,
                                .sampled = true};
}

static uint64_t time_in_row_us(const struct state_slices *slices, const char *wait)
{
    uint64_t us = 0;
    ARRAY_FOR_EACH (state, &slices->row)
        us += state->wait == wait ? length_us(state) : 0;
    return us;
}

/* It is named after the state with the most time. */
static void write_joined_row(const struct state_slices *slices)
{
    struct thread_state whole = slices->row.items[0];
    uint64_t most_us = 0, all_us = 0;
    ARRAY_FOR_EACH (state, &slices->row) {
        uint64_t us = time_in_row_us(slices, state->wait);
        whole.wait = us > most_us ? state->wait : whole.wait;
        whole.end_us = state->end_us;
        most_us = MAX(most_us, us);
        all_us += length_us(state);
    }
    struct trace_slice slice = slice_of(slices, whole);
    char bytes[CAPTURE_MAX_STRING_SIZE];
    struct text name = TEXT_IN(bytes);
    text_append(&name, "partly %s", slice.name);
    slice.name = bytes;
    slice.category = "mixed";
    slice.running_us = (uint32_t)time_in_row_us(slices, NULL);
    slice.blocked_us = (uint32_t)all_us - slice.running_us;
    trace_writer_next_slice(slices->writer, slice);
}

static void write_row(struct state_slices *slices)
{
    if (slices->row.count > MAX_LISTED) {
        write_joined_row(slices);
    } else {
        ARRAY_FOR_EACH (state, &slices->row)
            trace_writer_next_slice(slices->writer, slice_of(slices, *state));
    }
    slices->row.count = 0;
}

static bool fits_row(const struct state_slices *slices, const struct thread_state *state)
{
    const struct thread_state *row = slices->row.items;
    size_t count = slices->row.count;
    return count == 0 || (count < MAX_ROW_STATES && state->end_us - row->start_us <= MAX_ROW_US &&
                          state->start_us - row[count - 1].end_us < SHORT_US);
}

void state_slices_add(struct state_slices *slices, struct thread_state state)
{
    bool is_short = length_us(&state) < SHORT_US;
    if (!is_short || !fits_row(slices, &state))
        write_row(slices);
    if (is_short)
        CHECK_ALLOC(ARRAY_PUSH(&slices->row, state));
    else
        trace_writer_next_slice(slices->writer, slice_of(slices, state));
}

void state_slices_finish(struct state_slices *slices)
{
    write_row(slices);
    ARRAY_FINISH(&slices->row);
}
