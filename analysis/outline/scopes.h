/* The times that the sums of a profile cover, worked out from the outline. */
#pragma once

#include "analysis/outline/outline.h"

enum scope {
    SCOPE_ALL,    /* the slices, without gaps, that begin in the time asked for: for totals */
    SCOPE_STEADY, /* the frames that end in those, without start-up and pauses: for rates */
    SCOPE_COUNT,
};

/* All zero is empty. */
struct scopes {
    struct time_range ranges[SCOPE_COUNT];
    size_t steady_frames;

    /* The steady frames that are no hitches, for the cost of a draw. */
    struct time_range ordinary;
    size_t ordinary_frames;

    /* What is recorded only by slice is steady in the slices that lie wholly in steady frames. */
    struct time_range steady_slices;
    double frames_in_steady_slices; /* a frame counts by its share */

    size_t frames_seen, slices_seen;
};

/*
 * Moves both ends on to the start of a slice, unless they lie in a gap. What follows the last slice
 * belongs to it.
 */
struct time_span scopes_snap(const struct outline *outline, struct time_span asked);

/* Adds what is new in the outline. While a capture grows, a frame keeps its first scope. */
void scopes_extend(struct scopes *scopes, const struct outline *outline, struct time_span asked);
void scopes_finish(struct scopes *scopes);

/* Of the outline's frames from `first` to before `end`. A frame counts by its share. */
double frames_within(const struct time_range *range, const struct outline *outline, size_t first,
                     size_t end);

/* The frame with this number. False if the outline lacks it. */
bool scopes_frame_is_steady(const struct scopes *scopes, const struct outline *outline,
                            uint64_t number);

static inline bool scopes_is_steady(const struct scopes *scopes, const struct outline_frame *frame)
{
    return time_range_covers(&scopes->ranges[SCOPE_STEADY], frame->end_ns - frame->duration_ns,
                             frame->end_ns);
}
