/* Records about the GPU's queues and the time that work took on them. */
#pragma once

#include "common/capture/codec.h"
#include "common/capture/stage.h"

enum {
    GPU_SPANS_MAX = 128,
    GPU_DRAW_SUMS_MAX = 256,
    PIPELINE_SHADERS_MAX = 8,
    PIPELINE_STATISTICS_MAX = 128,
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

/* What the driver has said of the program's own pipeline cache. */
enum pipeline_cache {
    CACHE_UNKNOWN,
    CACHE_NOT_GIVEN,
    CACHE_MISSED,
    CACHE_HIT,
    PIPELINE_CACHE_COUNT,
};

enum shader_language {
    SHADER_SPIRV,
    SHADER_GLSL,
    SHADER_LANGUAGE_COUNT,
};

struct shader_list {
    uint32_t count;
    struct shader_code {
        uint64_t hash; /* of the code alone, which names its file */
        uint32_t language;
        const char *stage;
    } items[PIPELINE_SHADERS_MAX];
};

/* A pipeline or program was created (RECORD_PIPELINE), or bound for the first time. */
struct pipeline_record {
    uint32_t id;
    uint64_t frame;
    uint64_t time_ns;
    uint64_t hash; /* of its shaders; 0 in RECORD_PIPELINE_FIRST_USE */
    uint32_t cache;
    uint64_t compile_ns; /* only if the cache is known */
    struct shader_list shaders;
};

/* What the driver's compiler says of a pipeline, in its own words. */
struct pipeline_statistics_record {
    uint32_t pipeline;
    uint32_t count;
    struct pipeline_statistic {
        const char *executable; /* "" for the same as the one before */
        const char *name;
        double value;
    } items[PIPELINE_STATISTICS_MAX];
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

/* A frame's picture reached the display. */
struct frame_shown_record {
    uint64_t frame;
    uint64_t present_ns; /* when the present that ended it was called */
    uint64_t shown_ns;
};

/* The kernel's account of this process's use of one engine or memory region, in the next slice. */
struct drm_usage_record {
    const char *driver;
    const char *name;
    bool is_memory;
    uint64_t amount;     /* busy nanoseconds, or bytes in use */
    uint64_t elapsed_ns; /* since the last reading */
};

/* Leaves out what it has no room for. */
void shader_list_add(struct shader_list *list, struct shader_code code);

enum {
    SHADER_FILE_NAME_SIZE = 24
};

void shader_file_name(uint64_t hash, enum shader_language language,
                      char name[SHADER_FILE_NAME_SIZE]);
const char *gpu_span_kind_name(enum gpu_span_kind kind);

/* RECORD_PIPELINE_NAME is a name_record whose id is the pipeline's. */
record_coder gpu_queue_record_code, gpu_spans_record_code, pipeline_record_code,
    gpu_draw_sums_record_code, gpu_draw_code, pipeline_statistics_record_code,
    frame_shown_record_code, drm_usage_record_code;
