/*
 * One context's GPU spans, from their first timestamp until their results are read. Calls need the
 * context to be current and unsealed, except gl_timeline_finish. None of them waits for the GPU.
 *
 * A software renderer shades vertices inside the program's call and rasterises after a flush, tile
 * by tile, so a stamp between two flushes means nothing. There every span is flushed at both ends,
 * and is counted from its long calls and from what follows its last flush.
 */
#pragma once

#include "common/capture/records_gpu.h"
#include "gl_shim/timing/busy_time.h"
#include "gl_shim/timing/hardware_counters.h"
#include "gl_shim/timing/poll_rule.h"
#include "gl_shim/timing/query_pool.h"
#include "runtime/gpu/gpu_clock.h"
#include "runtime/gpu/gpu_sums.h"

/* More than the mapping of the clocks can be off by. */
#define GL_CLOCK_ERROR_NS (200 * NS_PER_US)

/* A timestamp, and what is known of the work between it and the one before. */
struct gl_stamp {
    GLuint query; /* 0 once the program has claimed its name */
    uint32_t pipeline;
    bool is_draw; /* or dispatch */
    bool is_first_use;
    bool is_control;   /* no work at all */
    uint64_t flush_ns; /* software only: when it was flushed, or 0 if only with its span */
    uint64_t call_ns;  /* software only: the part of the work that was done inside calls */
};

struct gl_span {
    uint32_t stamp_count;
    uint32_t draw_count; /* that have stamps */
    uint32_t missed_draws;
    uint32_t kind; /* enum gpu_span_kind */
    uint32_t label;
    bool is_own;  /* the panel's work, which is a cost and no part of the program's figures */
    bool spoiled; /* it will be counted as dropped */
    bool out_of_draw_stamps;
    bool has_counters;
    bool follows_wait; /* before it, the GPU may wait for the display or for another context */
    GLuint counters[STATISTIC_COUNT];
    struct gl_monitor monitor;
    uint64_t pixels; /* of its target, where it is counted; or NOT_MEASURED */
    uint64_t frame;
    uint64_t begin_ns, end_ns; /* when its stamps were made */
    uint64_t back_buffer_ns;   /* when its first call returned, if that had to get a back buffer */
    uint64_t submit_ns;        /* of the first call after it that may flush, or 0 */
    uint64_t flush_ns;         /* of the first that must, or 0 */
};

struct gl_timeline {
    const struct gl_driver *driver;
    enum {
        GL_TIMELINE_NEW,
        GL_TIMELINE_ON,
        GL_TIMELINE_OFF
    } state;
    bool per_draw;
    unsigned counter_mask; /* a bit for each enum statistic that is taken */
    bool program_counts;   /* it has begun a statistics query of its own */
    bool gave_way;
    uint32_t queue;
    uint32_t between_label; /* 0 until it is needed */
    struct gpu_clock clock;
    struct gl_query_pool pool;
    struct gl_hardware_counters hardware;
    struct gl_poll_rule poll_rule;
    struct gl_busy_time busy_time;

    /* Empty between two readings of results. They are too large for the stack of a hook. */
    struct gpu_spans_record finished_work;
    struct gpu_draw_batch finished_draws;

    ARRAY(struct gl_span) spans;   /* ended, oldest first */
    ARRAY(struct gl_stamp) stamps; /* theirs, and then the open span's */
    struct gl_span open;
    bool has_wait;         /* for the next span */
    uint64_t call_ns;      /* for the next stamp */
    unsigned draw_flushes; /* since the program's last flush */

    /* Draws that were flushed one by one, and the empty steps that were flushed among them. */
    struct {
        uint64_t count, ns;
    } flushed_draws, controls;

    /* Reading GL_GPU_DISJOINT_EXT clears it, so each side keeps it for the other. */
    bool disjoint_for_program;
    bool disjoint_for_us;

    uint64_t polled_ns;
    uint64_t cost_ns; /* not yet in self_stats */
};

/* Counts what is still in flight as dropped. */
void gl_timeline_finish(struct gl_timeline *timeline);

/* False if the context is not timed. Else gl_timeline_end must follow. */
bool gl_timeline_begin(struct gl_timeline *timeline);
void gl_timeline_end(struct gl_timeline *timeline, enum gpu_span_kind kind, uint32_t label);

/*
 * Stamps one call inside the open span. `step` says what it was. `many_tiles` is whether a software
 * renderer would interleave the span's calls.
 */
void gl_timeline_step(struct gl_timeline *timeline, struct gl_stamp step, bool many_tiles);

/* The program is about to make a call that may flush all that has ended, or that must. */
void gl_timeline_submit(struct gl_timeline *timeline, bool must_flush);

/* How many stamps may be unread. */
size_t gl_timeline_stamp_limit(const struct gl_timeline *timeline);

/* Gives up a query name if it is ours, and with it what depends on it. It must not be active. */
void gl_timeline_give_up(struct gl_timeline *timeline, GLuint query);

/* Deletes every query and times nothing more. No span may be open. */
void gl_timeline_stop(struct gl_timeline *timeline);

/* For result_reader.c: returns the oldest spans' queries to the pool, and forgets the spans. */
void gl_timeline_retire(struct gl_timeline *timeline, size_t span_count);

/* Counts the span and its draws as dropped. */
void gl_span_drop(const struct gl_span *span);
