/* Pipelines, single draws, the times at which frames were shown, and the kernel's figures for the
 * GPU. */
#pragma once

#include "analysis/model/cpu.h"
#include "analysis/model/shaders.h"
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
    struct pipeline_build build; /* not in the ranking */
};

struct pipeline_event {
    uint32_t pipeline; /* an index in `pipelines` */
    bool first_use;    /* else its creation */
    uint64_t frame;
    uint64_t time_ns;
};

struct drm_total {
    const char *driver, *name;
    bool is_memory;
    uint64_t start_ns; /* of the time that the readings cover */
    uint64_t busy_ns, elapsed_ns;
    uint64_t peak_bytes, last_bytes;
};

/* Sums by pipeline are steady in the steady slices. */
struct gpu_detail {
    ARRAY(struct pipeline_cost) pipelines; /* all created; the first stands for unknown ones */
    ARRAY(struct pipeline_event) events;
    bool has_draws, draws_are_trusted;
    /* Costliest first, in the steady frames if there are any. `pipeline` is in `pipelines`. */
    ARRAY(struct gpu_draw) costly_draws;
    ARRAY(struct gpu_draw) recorded_draws; /* all of them, if the options keep ranges */
    ARRAY(struct pipeline_cost) ranking; /* by profile_update: those that drew, by hash and label */

    struct shaders shaders;
    ARRAY(struct frame_shown_record) shown; /* by frame */
    ARRAY(struct drm_total) drm;

    struct map pipelines_by_id, drm_by_name;
    struct change_list changed_pipelines; /* for interval_deltas */
};

bool gpu_detail_add(struct gpu_detail *detail, const struct cpu_profile *cpu,
                    const struct collector_context *context, const struct record *record);
void gpu_detail_update(struct gpu_detail *detail);
void gpu_detail_finish(struct gpu_detail *detail);

/* Views show pipelines with the same key as one. */
uint64_t pipeline_key(uint64_t hash, const char *label);
