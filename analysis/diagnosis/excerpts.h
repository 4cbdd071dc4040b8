/*
 * All that is known of some frames, moment by moment. A long capture has too much of that, so the
 * worst hitches come first, then their neighbours, then frames from all over the run.
 */
#pragma once

#include "analysis/diagnosis/path.h"
#include "analysis/model/step_stacks.h"

struct excerpt_wait {
    uint64_t start_ns, end_ns;
    const char *command; /* or NULL */
    enum stage stage;
    enum wait_kind kind;
};

/* Cut at the edges of the excerpt. */
struct excerpt_sample {
    uint64_t start_us;
    uint32_t us;
    uint32_t row; /* of SUM_STACK */
};

struct excerpt_span {
    uint64_t start_ns, end_ns;
    uint64_t frame;
    uint32_t queue; /* an index in gpu_profile's queues */
    uint32_t label;
};

struct excerpt_thread {
    uint32_t tid;
    const char *name;
    bool has_waits; /* else only how much it ran is known */
    size_t wait_count;
};

typedef ARRAY(struct excerpt_span) excerpt_spans;

/* A run of normal frames, or one other frame. */
struct excerpt {
    size_t first, count; /* in the frame table's `all` */
    double priority;
    bool is_hitch;
    bool has_events; /* not for a frame that is longer than the model remembers */
    ARRAY(struct excerpt_thread) threads;
    ARRAY(struct excerpt_wait) waits; /* thread by thread, each in order */
    ARRAY(struct excerpt_sample) samples;
    excerpt_spans spans; /* that ran during it, or belong to its frames */
    path_route route;

    /* Of a hitch: the stacks of the frames that it is compared with, added up. */
    ARRAY(struct span_stack) usual_stacks;
    size_t usual_frames;
};

/* All zero is empty. */
struct excerpts {
    ARRAY(struct excerpt) kept; /* the first in priority first, after excerpts_end */
    size_t next_frame, runs;
    size_t events;
    double least_priority;
    excerpt_spans recent_spans;
    struct resource_budget budget; /* its own, since a report must not fail for its sake */
};

/* After gpu_add_spans. */
void excerpts_add_spans(struct excerpts *excerpts, const struct model *model,
                        const struct gpu_spans_record *work);

/* Takes the frames that have settled. It has to keep up with the records. */
void excerpts_advance(struct excerpts *excerpts, const struct model *model,
                      const struct step_stacks *stacks);

/* Takes the rest. */
void excerpts_end(struct excerpts *excerpts, const struct model *model,
                  const struct step_stacks *stacks);
void excerpts_finish(struct excerpts *excerpts);
