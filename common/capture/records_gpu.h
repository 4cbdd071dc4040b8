/* Records about the GPU's queues and the time that work took on them. */
#pragma once

#include "common/capture/codec.h"
#include "common/capture/stage.h"

enum {
    GPU_SPANS_MAX = 128,
    GPU_DRAW_SUMS_MAX = 256
};

/* Defines a Vulkan queue or a GL context. */
struct gpu_queue_record {
    uint32_t id;
    uint32_t api;
    const char *name;
    const char *device;
    bool software;   /* the "GPU" is a driver that runs on the CPU */
    bool timed;      /* its work gets timestamps */
    bool calibrated; /* else the start of a span is an estimate; its length is still exact */
};

enum gpu_span_kind {
    GPU_SPAN_PASS,
    GPU_SPAN_DISPATCH,
    GPU_SPAN_TRANSFER,
    GPU_SPAN_BETWEEN, /* barriers, layout changes and whatever else lies between two others */
    GPU_SPAN_KIND_COUNT,
};

#define GPU_BETWEEN_LABEL "between passes"

struct gpu_span {
    uint32_t label; /* a name_record */
    uint32_t kind;
    uint64_t start_ns;
    uint64_t duration_ns;
};

/* Work of one submission, on the CPU's clock. It is written once it has finished. */
struct gpu_spans_record {
    uint32_t queue;
    uint64_t frame; /* in which it was submitted */
    uint64_t submit_ns;
    uint32_t span_count;
    struct gpu_span spans[GPU_SPANS_MAX];
};

/* A pipeline or program was created (RECORD_PIPELINE), or bound for the first time. */
struct pipeline_record {
    uint32_t id;
    uint64_t frame;
    uint64_t time_ns;
    uint64_t hash; /* of its shaders; 0 in RECORD_PIPELINE_FIRST_USE */
};

struct gpu_draw_sum {
    uint32_t pipeline; /* 0 if unknown */
    uint64_t draws;
    uint64_t ns;
};

/* Draws and dispatches that finished in the next slice, by pipeline. */
struct gpu_draw_sums_record {
    bool trusted; /* false once stamps inside a pass are known to mislead on this driver */
    uint32_t count;
    struct gpu_draw_sum sums[GPU_DRAW_SUMS_MAX];
};

/* One draw or dispatch. The few costliest of each slice are recorded. */
struct gpu_draw {
    uint32_t pipeline;
    uint32_t pass;  /* its label, a name_record */
    uint32_t index; /* among the draws of that pass, from 0 */
    uint64_t frame;
    uint64_t ns;
};

enum gpu_counter {
    COUNTER_VERTICES,
    COUNTER_PRIMITIVES,
    COUNTER_VERTEX_INVOCATIONS,
    COUNTER_CLIPPING_IN,
    COUNTER_CLIPPING_OUT,
    COUNTER_FRAGMENT_INVOCATIONS,
    COUNTER_COMPUTE_INVOCATIONS,
    COUNTER_COUNT,
};

/* Pipeline statistics of the passes and dispatches with one label that finished in the next slice.
 */
struct gpu_counters_record {
    uint32_t label;
    uint64_t passes;
    uint64_t pixels;                /* of their targets, summed; 0 for dispatches */
    uint64_t values[COUNTER_COUNT]; /* or NOT_MEASURED */
};

/* The kernel's account of this process's use of one engine or memory region, in the next slice. */
struct drm_usage_record {
    const char *driver;
    const char *name;
    bool is_memory;
    uint64_t amount;     /* busy nanoseconds, or bytes in use */
    uint64_t elapsed_ns; /* since the last reading */
};

void gpu_counters_add(struct gpu_counters_record *sum, const struct gpu_counters_record *part);
const char *gpu_span_kind_name(enum gpu_span_kind kind);

/* RECORD_PIPELINE_NAME is a name_record whose id is the pipeline's. */
record_coder gpu_queue_record_code, gpu_spans_record_code, pipeline_record_code,
    gpu_draw_sums_record_code, gpu_draw_code, gpu_counters_record_code, drm_usage_record_code;
