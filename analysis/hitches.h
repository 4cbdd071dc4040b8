/* The list of frames that took much longer than their neighbours, each with its cause in words. */
#pragma once

#include "analysis/wording/freeze_text.h"
#include "analysis/wording/hitch_text.h"

/* Its strings live until the next record or update, and hold the program's own names. */
struct hitch {
    uint64_t frame;
    uint64_t end_ns;
    double ms, usual_ms, excess_ms;
    enum cause cause;
    char *evidence;         /* whole sentences */
    const char *advice;     /* a sentence, or "" */
    bool is_sampled;        /* false for one of very many that is like a recent one */
    bool is_unfinished;     /* the run ends in it, so the frame table lacks it */
    const char *waited_for; /* the label of the thread that ended its longest wait, or NULL */
    bool is_inferred;       /* that thread is */
    struct hitch_functions functions;
    struct event_range pipelines;
    char *summary; /* a shorter `evidence`; NULL for a freeze */
};

struct hitch_group {
    enum cause cause;
    size_t count;
    double excess_ms;
    size_t worst; /* an index in `all` */
};

/* A profile's `hitches`, filled by profile_advance. */
struct hitches {
    ARRAY(struct hitch) all;                /* those in the range, in order */
    struct hitch_group groups[CAUSE_COUNT]; /* the most time lost first */
    size_t group_count;

    /* The first frames, until they come at a normal rate. They are no hitches. */
    size_t startup_frames;

    /* The frame that the options ask about, if the capture has it. */
    struct frame_comparison *chosen;

    /* Later frames still lack neighbours, GPU times or samples, and are examined again each time.
     */
    size_t settled_count;
    struct hitch_group settled_groups[CAUSE_COUNT];
};

/* Whether the frame is a hitch in the range, or the one that the options ask about. */
bool hitches_should_examine(const struct profile_options *options, const struct frame *frame);

/* Takes such frames in order. `index` is in the frame table's `all`. */
void hitches_examine(struct hitches *hitches, const struct model *model, size_t index);

/* Adds the freeze that the capture ends in, if it does. It never settles. */
void hitches_examine_end(struct hitches *hitches, const struct model *model);

/* Those that were examined since the last of these two calls are kept for good, or dropped. */
void hitches_settle(struct hitches *hitches);
void hitches_drop_unsettled(struct hitches *hitches);

/* Fills `groups` and `startup_frames`. */
void hitches_summarise(struct hitches *hitches, const struct frame_table *frames);
void hitches_finish(struct hitches *hitches);

/* The freeze that the capture ends in, which is the last of `all`, or NULL. */
static inline const struct hitch *hitches_freeze(const struct hitches *hitches)
{
    const struct hitch *last =
        hitches->all.count ? &hitches->all.items[hitches->all.count - 1] : NULL;
    return last && last->is_unfinished ? last : NULL;
}

/* When it was felt: as it ended, or as a freeze began. */
static inline uint64_t hitch_time_ns(const struct hitch *hitch)
{
    return subtract_or_zero(hitch->end_ns,
                            hitch->is_unfinished ? whole_number_of(hitch->ms * NS_PER_MS) : 0);
}

/* NULL if that frame is not a hitch. */
const struct hitch *hitches_find(const struct hitches *hitches, uint64_t frame);
