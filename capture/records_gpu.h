/* Records about the GPU's queues and the time that work took on them. */
#pragma once

#include "capture/codec.h"
#include "capture/stage.h"

enum {
    GPU_SPANS_MAX = 128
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
    GPU_SPAN_KIND_COUNT,
};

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

const char *gpu_span_kind_name(enum gpu_span_kind kind);

record_coder gpu_queue_record_code, gpu_spans_record_code;
