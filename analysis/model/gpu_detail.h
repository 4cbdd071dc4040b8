/* Pipelines, single draws, pipeline statistics, and the kernel's figures for the GPU. */
#pragma once

#include "analysis/model/cpu.h"
#include "common/capture/records_gpu.h"

enum {
    COSTLY_DRAWS_KEPT = 20
};

struct draw_sum {
    uint64_t draws, ns;
};

struct pipeline_cost {
    uint64_t hash;
    const char *label; /* "" without a debug name */
    struct draw_sum sums[SCOPE_COUNT];
};

struct pipeline_event {
    uint32_t pipeline; /* an index in `pipelines` */
    bool first_use;    /* else its creation */
    uint64_t frame;
    uint64_t time_ns;
};

/* Of several gpu_counters_records. */
struct counter_sum {
    uint64_t passes, pixels;
    uint64_t values[COUNTER_COUNT]; /* or NOT_MEASURED */
    uint64_t culled;                /* summed by record, so that splitting elsewhere hides none */
};

struct scoped_counters {
    struct counter_sum sums[SCOPE_COUNT];
};

struct window_counters {
    uint64_t window; /* an index in cpu_profile's windows */
    struct counter_sum sum;
};

struct drm_total {
    const char *driver, *name;
    bool is_memory;
    uint64_t start_ns; /* of the time that the readings cover */
    uint64_t busy_ns, elapsed_ns;
    uint64_t peak_bytes, last_bytes;
};

/* Sums by pipeline and counters are steady in the steady slices. */
struct gpu_detail {
    ARRAY(struct pipeline_cost) pipelines; /* all created; the first stands for unknown ones */
    ARRAY(struct pipeline_event) events;
    bool has_draws, draws_are_trusted;
    /* Costliest first, in the steady frames if there are any. `pipeline` is in `pipelines`. */
    ARRAY(struct gpu_draw) costly_draws;
    ARRAY(struct pipeline_cost) ranking; /* by profile_update: those that drew, by hash and label */

    struct scoped_counters counters; /* `passes` is 0 if there are none */
    ARRAY(struct scoped_counters) pass_counters;
    ARRAY(struct window_counters) window_counters;
    ARRAY(struct drm_total) drm;

    struct map pipelines_by_id, counters_by_label, drm_by_name;
    struct change_list changed_pipelines; /* for interval_deltas */
};

bool gpu_detail_add(struct gpu_detail *detail, const struct cpu_profile *cpu,
                    const struct collector_context *context, const struct record *record);
void gpu_detail_update(struct gpu_detail *detail);
void gpu_detail_finish(struct gpu_detail *detail);

/* NULL if there are none. */
const struct counter_sum *gpu_detail_pass_counters(const struct gpu_detail *detail, uint32_t label,
                                                   enum scope scope);
const struct counter_sum *gpu_detail_window_counters(const struct gpu_detail *detail,
                                                     size_t window);

void counter_sum_join(struct counter_sum *sum, const struct counter_sum *part);
const char *gpu_counter_name(enum gpu_counter counter);

/* Each is NAN where it cannot be worked out. */
struct derived_counters {
    double primitives_per_vertex;
    double culled_share; /* of the primitives that reached clipping */
    double overdraw;     /* fragments per pixel of the attachment */
};

struct derived_counters counters_derive(const struct counter_sum *counters);
