/* Frames that took much longer than their neighbours, and why. */
#pragma once

#include "analysis/diagnosis/frame_comparison.h"

enum cause {
    CAUSE_UNKNOWN,
    CAUSE_COMPILE,
    CAUSE_UPLOAD,
    CAUSE_READBACK,
    CAUSE_GPU,
    CAUSE_APP,
    CAUSE_DRIVER,
    CAUSE_BLOCKED,
    CAUSE_PREEMPTED,
    CAUSE_STOPPED, /* the whole process; blame.h never finds it */
    CAUSE_COUNT,
};

enum {
    HITCH_FUNCTIONS = 4
};

/* A function that took longer than in a normal frame. */
struct hitch_function {
    const char *name;
    const char *callee; /* what it called in the system or the driver, or NULL */
    const char *thread;
    float excess_ms;
    bool blocked;
};

/* Its strings live until the next record or update, and hold the program's own names. */
struct hitch {
    uint64_t frame;
    uint64_t end_ns;
    double ms, usual_ms, excess_ms;
    enum cause cause;
    char *evidence;  /* whole sentences */
    bool is_sampled; /* false for one of very many that is like a recent one */
    uint32_t function_count;
    struct hitch_function functions[HITCH_FUNCTIONS];
};

struct hitch_group {
    enum cause cause;
    size_t count;
    double excess_ms;
    size_t worst; /* a place in `all` */
};

/* A profile's `hitches`, filled by profile_advance. */
struct hitches {
    ARRAY(struct hitch) all;                /* those in the range, in order */
    struct hitch_group groups[CAUSE_COUNT]; /* the most time lost first */
    size_t group_count;

    /* The first frames, until they come at a normal rate. They are no hitches. */
    size_t startup_frames;

    /* The frame that the options ask about, if the capture has it. */
    struct frame_study *chosen;

    /* Later frames still lack neighbours, GPU times or samples, and are judged again each time. */
    size_t settled_frames, settled_hitches;
    struct hitch_group settled_groups[CAUSE_COUNT];
};

/* Judges the frames that are old enough. It must keep up with the records. */
void hitches_settle(struct profile *profile);
void hitches_advance(struct profile *profile);
void hitches_finish(struct hitches *hitches);

/* "compile", "upload" and so on. */
const char *cause_name(enum cause cause);

/* What usually helps, as a sentence. */
const char *cause_advice(enum cause cause);

/* NULL if that frame is not a hitch. */
const struct hitch *hitches_find(const struct hitches *hitches, uint64_t frame);
