#include "analysis/model/gpu_detail.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/profile.h"
#include "common/util/checked_alloc.h"
#include "common/util/hash.h"

static struct pipeline_cost *pipeline_of(struct gpu_detail *detail, uint32_t id)
{
    if (detail->pipelines.count == 0)
        (void)INDEX_OF(&detail->pipelines_by_id, 0, &detail->pipelines,
                       (struct pipeline_cost){.label = "(unknown pipeline)"});
    size_t place = INDEX_OF(&detail->pipelines_by_id, id, &detail->pipelines,
                            (struct pipeline_cost){.label = ""});
    return &detail->pipelines.items[place];
}

static uint32_t place_of(struct gpu_detail *detail, uint32_t id)
{
    const struct pipeline_cost *pipeline = pipeline_of(detail, id);
    return (uint32_t)(pipeline - detail->pipelines.items);
}

static bool add_event(struct gpu_detail *detail, const struct record *record)
{
    struct pipeline_record event;
    if (!record_decode(record, pipeline_record_code, &event))
        return false;
    bool first_use = record->kind == RECORD_PIPELINE_FIRST_USE;
    if (!first_use)
        pipeline_of(detail, event.id)->hash = event.hash;
    return CHECK_ALLOC(
        ARRAY_PUSH(&detail->events, (struct pipeline_event){place_of(detail, event.id), first_use,
                                                            event.frame, event.time_ns}));
}

static bool add_name(struct profile *profile, const struct record *record)
{
    struct name_record name;
    if (!record_decode(record, name_record_code, &name))
        return false;
    pipeline_of(&profile->detail, name.id)->label = run_info_keep(&profile->run, name.text);
    return true;
}

static bool add_draw_sums(struct gpu_detail *detail, const struct record *record)
{
    struct gpu_draw_sums_record draws;
    if (!record_decode(record, gpu_draw_sums_record_code, &draws))
        return false;
    detail->draws_are_trusted = draws.trusted && (detail->draws_are_trusted || !detail->has_draws);
    detail->has_draws = true;
    for (uint32_t i = 0; i < draws.count; i++) {
        struct pipeline_cost *pipeline = pipeline_of(detail, draws.sums[i].pipeline);
        pipeline->draws += draws.sums[i].draws;
        pipeline->ns += draws.sums[i].ns;
        change_list_add(&detail->changed_pipelines, (size_t)(pipeline - detail->pipelines.items));
    }
    return true;
}

static bool add_costly_draw(struct gpu_detail *detail, const struct record *record)
{
    struct gpu_draw draw;
    if (!record_decode(record, gpu_draw_code, &draw))
        return false;
    draw.pipeline = place_of(detail, draw.pipeline);
    CHECK_ALLOC(ARRAY_PUSH(&detail->costly_draws, draw));

    struct gpu_draw *draws = detail->costly_draws.items;
    for (size_t i = detail->costly_draws.count - 1; i > 0 && draws[i - 1].ns < draw.ns; i--) {
        draws[i] = draws[i - 1];
        draws[i - 1] = draw;
    }
    detail->costly_draws.count = MIN(detail->costly_draws.count, COSTLY_DRAWS_KEPT);
    return true;
}

static void counter_sum_add(struct counter_sum *sum, const struct gpu_counters_record *part)
{
    sum->passes += part->passes;
    sum->pixels = add_measured(sum->pixels, part->pixels);
    for (int i = 0; i < COUNTER_COUNT; i++)
        sum->values[i] = add_measured(sum->values[i], part->values[i]);

    /* Clipping can split a primitive, so more may leave than came. */
    uint64_t in = part->values[COUNTER_CLIPPING_IN], out = part->values[COUNTER_CLIPPING_OUT];
    sum->culled = add_measured(sum->culled, in == NOT_MEASURED || out == NOT_MEASURED
                                                ? NOT_MEASURED
                                                : subtract_or_zero(in, out));
}

static bool add_counters(struct profile *profile, const struct record *record)
{
    struct gpu_detail *detail = &profile->detail;
    struct gpu_counters_record part;
    if (!record_decode(record, gpu_counters_record_code, &part))
        return false;
    counter_sum_add(&detail->counters, &part);

    size_t place = INDEX_OF(&detail->counters_by_label, part.label, &detail->pass_counters,
                            (struct counter_sum){0});
    counter_sum_add(&detail->pass_counters.items[place], &part);

    size_t window = profile->cpu.windows.count - profile->cpu.window_is_open;
    size_t count = detail->window_counters.count;
    if (count == 0 || detail->window_counters.items[count - 1].window != window)
        CHECK_ALLOC(ARRAY_PUSH(&detail->window_counters, (struct window_counters){window}));
    counter_sum_add(&detail->window_counters.items[detail->window_counters.count - 1].sum, &part);
    return true;
}

static bool add_drm_usage(struct profile *profile, const struct record *record)
{
    struct drm_usage_record part;
    if (!record_decode(record, drm_usage_record_code, &part))
        return false;
    struct drm_total first = {run_info_keep(&profile->run, part.driver),
                              run_info_keep(&profile->run, part.name), part.is_memory};
    uint64_t key = hash_bytes(HASH_SEED + part.is_memory, first.driver, strlen(first.driver) + 1);
    key = hash_bytes(key, first.name, strlen(first.name));
    size_t place = INDEX_OF(&profile->detail.drm_by_name, key, &profile->detail.drm, first);

    struct drm_total *usage = &profile->detail.drm.items[place];
    if (part.is_memory) {
        usage->last_bytes = part.amount;
        usage->peak_bytes = MAX(usage->peak_bytes, part.amount);
    } else {
        usage->busy_ns += part.amount;
        usage->elapsed_ns += part.elapsed_ns;
    }
    return true;
}

bool gpu_detail_add(struct profile *profile, const struct record *record)
{
    bool skipped = !profile_includes_slice(profile);
    switch (record->kind) {
    case RECORD_PIPELINE:
    case RECORD_PIPELINE_FIRST_USE:
        return add_event(&profile->detail, record);
    case RECORD_PIPELINE_NAME:
        return add_name(profile, record);
    case RECORD_GPU_DRAW_SUMS:
        return skipped || add_draw_sums(&profile->detail, record);
    case RECORD_GPU_COSTLY_DRAW:
        return skipped || add_costly_draw(&profile->detail, record);
    case RECORD_GPU_COUNTERS:
        return skipped || add_counters(profile, record);
    case RECORD_DRM_USAGE:
        return skipped || add_drm_usage(profile, record);
    default:
        return true;
    }
}

static int compare_costliest_first(const void *a, const void *b)
{
    const struct pipeline_cost *first = a, *second = b;
    return first->ns != second->ns ? COMPARE(second->ns, first->ns)
                                   : COMPARE(first->hash, second->hash);
}

void gpu_detail_update(struct gpu_detail *detail)
{
    struct map places = {0};
    detail->ranking.count = 0;
    ARRAY_FOR_EACH (pipeline, &detail->pipelines) {
        if (pipeline->draws == 0)
            continue;
        uint64_t key = hash_bytes(pipeline->hash, pipeline->label, strlen(pipeline->label));
        size_t place = INDEX_OF(&places, key, &detail->ranking,
                                (struct pipeline_cost){pipeline->hash, pipeline->label});
        detail->ranking.items[place].draws += pipeline->draws;
        detail->ranking.items[place].ns += pipeline->ns;
    }
    map_finish(&places);
    ARRAY_SORT(&detail->ranking, compare_costliest_first);
}

const struct counter_sum *gpu_detail_pass_counters(const struct gpu_detail *detail, uint32_t label)
{
    const uint64_t *place = map_find(&detail->counters_by_label, label);
    return place ? &detail->pass_counters.items[*place - 1] : NULL;
}

static int compare_window(const void *window, const void *counters)
{
    return COMPARE(*(const size_t *)window, ((const struct window_counters *)counters)->window);
}

const struct counter_sum *gpu_detail_window_counters(const struct gpu_detail *detail, size_t window)
{
    if (detail->window_counters.count == 0)
        return NULL;
    const struct window_counters *found =
        bsearch(&window, detail->window_counters.items, detail->window_counters.count,
                sizeof *found, compare_window);
    return found ? &found->sum : NULL;
}

const char *gpu_counter_name(enum gpu_counter counter)
{
    static const char *const names[COUNTER_COUNT] = {
        [COUNTER_VERTICES] = "vertices",
        [COUNTER_PRIMITIVES] = "primitives",
        [COUNTER_VERTEX_INVOCATIONS] = "vertex_invocations",
        [COUNTER_CLIPPING_IN] = "primitives_before_clipping",
        [COUNTER_CLIPPING_OUT] = "primitives_after_clipping",
        [COUNTER_FRAGMENT_INVOCATIONS] = "fragment_invocations",
        [COUNTER_COMPUTE_INVOCATIONS] = "compute_invocations",
    };
    return names[counter];
}

static double ratio(uint64_t part, uint64_t whole)
{
    return part == NOT_MEASURED || whole == NOT_MEASURED || whole == 0
               ? NAN
               : (double)part / (double)whole;
}

struct derived_counters counters_derive(const struct counter_sum *counters)
{
    const uint64_t *values = counters->values;
    return (struct derived_counters){
        ratio(values[COUNTER_PRIMITIVES], values[COUNTER_VERTICES]),
        ratio(counters->culled, values[COUNTER_CLIPPING_IN]),
        ratio(values[COUNTER_FRAGMENT_INVOCATIONS], counters->pixels),
    };
}

void gpu_detail_finish(struct gpu_detail *detail)
{
    ARRAY_FINISH(&detail->pipelines);
    ARRAY_FINISH(&detail->events);
    ARRAY_FINISH(&detail->costly_draws);
    ARRAY_FINISH(&detail->ranking);
    ARRAY_FINISH(&detail->pass_counters);
    ARRAY_FINISH(&detail->window_counters);
    ARRAY_FINISH(&detail->drm);
    map_finish(&detail->pipelines_by_id);
    map_finish(&detail->counters_by_label);
    map_finish(&detail->drm_by_name);
    change_list_finish(&detail->changed_pipelines);
}
