/* What a file format is given by trace_writer.h. Every string is valid UTF-8. */
#pragma once

#include <stdio.h>

#include "common/stacks/call_tree.h"

/* The ends of slices are multiples of this. Viewers of JSON add start and length as doubles, which
 * is exact in eighths of a microsecond. */
#define TRACE_GRID_NS 125

struct trace_process {
    const char *program;
    uint32_t pid;
    const struct call_tree *stacks; /* it may grow while the trace is written */
};

/* A row of slices that nest. Lanes are numbered from 0, in the order in which they are added. */
struct trace_lane {
    const char *name;
    uint32_t id;    /* a thread's tid, or a number that is no other lane's */
    uint32_t order; /* among the tracks */
    bool is_thread;
    uint32_t thread_lane; /* of the thread that it stands beside, plus one; or 0 */
};

struct trace_slice {
    uint32_t track;
    const char *name;
    const char *category;
    uint64_t start_ns, end_ns;
    uint64_t frame;    /* or NOT_MEASURED */
    uint32_t slack_ns; /* how far off its ends may be, and so how much may be cut to make it nest */
    bool sampled;
    uint32_t running_us, blocked_us; /* of one that joins several states; else both 0 */
};

static inline bool trace_slice_has_sums(const struct trace_slice *slice)
{
    return slice->running_us > 0 || slice->blocked_us > 0;
}

/* The counter has the value from that time on. */
struct trace_counter {
    const char *name;
    const char *unit; /* or "", if the name says it */
    uint64_t time_ns;
    double value;
};

enum trace_mark_kind {
    TRACE_HITCH,
    TRACE_MARK,
    TRACE_NOTE, /* a warning, or how to read the trace */
    TRACE_MARK_KIND_COUNT,
};

/* Those of a kind come in order of time. */
struct trace_mark {
    enum trace_mark_kind kind;
    const char *name, *remark;
    uint64_t start_ns, end_ns; /* equal for a moment */
};

/* Viewers count samples, so each stands for the same running time. */
struct trace_sample {
    uint64_t time_ns;
    uint32_t tid;
    uint32_t node; /* in the process's stacks, and no thread's root */
};

/* `file` is what `start` returned, and `finish` frees it. The caller checks the stream. */
struct trace_format {
    void *(*start)(FILE *out, const struct trace_process *process);
    void (*add_lane)(void *file, const struct trace_lane *lane);

    /* Those of a lane come in order of their starts, outer ones first. */
    void (*add_slice)(void *file, uint32_t lane, const struct trace_slice *slice);
    void (*add_counter)(void *file, const struct trace_counter *counter);
    void (*add_mark)(void *file, const struct trace_mark *mark);

    /* NULL if the format has none. They come in order of time, with rare exceptions. */
    void (*add_samples)(void *file, const struct trace_sample *samples, size_t count);
    void (*finish)(void *file);
};

extern const struct trace_format trace_json, trace_perfetto;
