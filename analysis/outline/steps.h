/*
 * A run cut into steps at the edges of slices, and in which ranges of steps a part of its time
 * counts. It follows scopes.h, so that a sum over steps is what --from and --to give at their
 * edges.
 */
#pragma once

#include "analysis/outline/scopes.h"

enum {
    MAX_STEPS = 4096
};

/* Bits. */
enum cell_scope {
    CELL_ALL = 1,    /* in the totals of a range that has its slice */
    CELL_STEADY = 2, /* in the rates of one that has the end of its frame */
    CELL_ORDINARY = 4,
    CELL_SLICE = 8, /* it is a whole slice, so rates need that too */
};

struct step_cell {
    uint16_t slice_step, frame_step;
    uint8_t scopes; /* with none, it counts nowhere */
};

/* All zero has no steps. */
struct steps {
    const struct outline *outline;
    const struct scopes *scopes;
    struct time_span span;
    uint64_t stride_ns;        /* a step begins with the first slice of each; 0 for every slice */
    ARRAY(uint64_t) starts_ns; /* the last step has no end */
    struct time_span last_span;
    struct step_cell last_cell;
};

/* It keeps both pointers. */
void steps_init(struct steps *steps, const struct outline *outline, const struct scopes *scopes,
                struct time_span span);
void steps_finish(struct steps *steps);

/* Joins steps. It writes the new index of each, and returns false if there is only one. */
bool steps_lengthen(struct steps *steps, uint16_t new_indices[MAX_STEPS]);

uint16_t steps_find(const struct steps *steps, uint64_t time_ns);

/* Of a moment. `until_ns` gets the first later one that may have another. */
struct step_cell steps_cell_at(struct steps *steps, uint64_t time_ns, uint64_t *until_ns);

/* For what is recorded by slice, and by frame. */
struct step_cell steps_cell_of_slice(struct steps *steps, struct time_span slice, unsigned scopes);
struct step_cell steps_cell_of_frame(const struct steps *steps, uint64_t end_ns, unsigned scopes);

/* The roundest time that --from and --to move on to the start of this step. */
uint64_t steps_round_start_ns(const struct steps *steps, size_t step);

static inline unsigned cell_scopes(bool is_in_all, bool is_steady, bool is_ordinary)
{
    return (is_in_all ? CELL_ALL : 0) | (is_steady ? CELL_STEADY : 0) |
           (is_ordinary ? CELL_ORDINARY : 0);
}

/* So that what counts in the same ranges is summed in one place. */
static inline struct step_cell cell_within(struct step_cell cell, unsigned scopes)
{
    cell.scopes &= scopes;
    if (!(cell.scopes & CELL_STEADY))
        return (struct step_cell){cell.slice_step, cell.slice_step, cell.scopes & CELL_ALL};
    if (!(cell.scopes & (CELL_ALL | CELL_SLICE)))
        cell.slice_step = cell.frame_step;
    return cell;
}
