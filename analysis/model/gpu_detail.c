#include "analysis/model/gpu_detail.h"

#include <math.h>
#include <string.h>

#include "common/capture/records_run.h"
#include "common/util/checked_alloc.h"
#include "common/util/hash.h"
#include "common/util/search.h"

static uint32_t pipeline_index(struct gpu_detail *detail, uint32_t id)
{
    if (detail->pipelines.count == 0)
        (void)INDEX_OF(&detail->pipelines_by_id, 0, &detail->pipelines,
                       (struct pipeline_cost){.label = "(unknown pipeline)"});
    return (uint32_t)INDEX_OF(&detail->pipelines_by_id, id, &detail->pipelines,
                              (struct pipeline_cost){.label = ""});
}

static bool add_event(struct gpu_detail *detail, const struct record *record)
{
    struct pipeline_record event;
    if (!record_decode(record, pipeline_record_code, &event))
        return false;
    bool first_use = record->kind == RECORD_PIPELINE_FIRST_USE;
    uint32_t index = pipeline_index(detail, event.id);
    if (!first_use)
        detail->pipelines.items[index].hash = event.hash;
    CHECK_ALLOC(ARRAY_PUSH(&detail->events,
                           (struct pipeline_event){index, first_use, event.frame, event.time_ns}));
    return true;
}

static bool add_name(struct gpu_detail *detail, const struct collector_context *context,
                     const struct record *record)
{
    struct name_record name;
    if (!record_decode(record, name_record_code, &name))
        return false;
    uint32_t index = pipeline_index(detail, name.id);
    detail->pipelines.items[index].label = keep_string(context->strings, name.text);
    return true;
}

static void draw_sum_add(struct draw_sum *sum, struct draw_sum part)
{
    sum->draws += part.draws;
    sum->ns += part.ns;
}

static bool add_draw_sums(struct gpu_detail *detail, const struct collector_context *context,
                          const struct record *record)
{
    struct gpu_draw_sums_record draws;
    if (!record_decode(record, gpu_draw_sums_record_code, &draws))
        return false;
    detail->draws_are_trusted = draws.trusted && (detail->draws_are_trusted || !detail->has_draws);
    detail->has_draws = true;
    for (uint32_t i = 0; i < draws.count; i++) {
        uint32_t index = pipeline_index(detail, draws.sums[i].pipeline);
        struct draw_sum part = {draws.sums[i].draws, draws.sums[i].ns};
        draw_sum_add(&detail->pipelines.items[index].sums[SCOPE_ALL], part);
        if (context->is_steady_slice)
            draw_sum_add(&detail->pipelines.items[index].sums[SCOPE_STEADY], part);
        change_list_add(&detail->changed_pipelines, index);
    }
    return true;
}

static bool add_costly_draw(struct gpu_detail *detail, const struct collector_context *context,
                            const struct record *record)
{
    struct gpu_draw draw;
    if (!record_decode(record, gpu_draw_code, &draw))
        return false;
    if (context->scopes->steady_frames
            ? !scopes_frame_is_steady(context->scopes, context->outline, draw.frame)
            : !context->includes_slice)
        return true;
    draw.pipeline = pipeline_index(detail, draw.pipeline);
    CHECK_ALLOC(ARRAY_PUSH(&detail->costly_draws, draw));

    struct gpu_draw *draws = detail->costly_draws.items;
    for (size_t i = detail->costly_draws.count - 1; i > 0 && draws[i - 1].ns < draw.ns; i--) {
        draws[i] = draws[i - 1];
        draws[i - 1] = draw;
    }
    detail->costly_draws.count = MIN(detail->costly_draws.count, COSTLY_DRAWS_KEPT);
    return true;
}

void counter_sum_join(struct counter_sum *sum, const struct counter_sum *part)
{
    sum->passes += part->passes;
    sum->pixels = add_measured(sum->pixels, part->pixels);
    for (int i = 0; i < COUNTER_COUNT; i++)
        sum->values[i] = add_measured(sum->values[i], part->values[i]);
    sum->culled = add_measured(sum->culled, part->culled);
}

static struct counter_sum counter_sum_of(const struct gpu_counters_record *record)
{
    struct counter_sum sum = {record->passes, record->pixels, .culled = NOT_MEASURED};
    memcpy(sum.values, record->values, sizeof sum.values);

    /* Clipping can split a primitive, so more may leave than came. */
    uint64_t in = sum.values[COUNTER_CLIPPING_IN], out = sum.values[COUNTER_CLIPPING_OUT];
    if (in != NOT_MEASURED && out != NOT_MEASURED)
        sum.culled = subtract_or_zero(in, out);
    return sum;
}

static void add_to_scopes(struct scoped_counters *counters, const struct collector_context *context,
                          const struct counter_sum *part)
{
    counter_sum_join(&counters->sums[SCOPE_ALL], part);
    if (context->is_steady_slice)
        counter_sum_join(&counters->sums[SCOPE_STEADY], part);
}

static bool add_counters(struct gpu_detail *detail, const struct cpu_profile *cpu,
                         const struct collector_context *context, const struct record *record)
{
    struct gpu_counters_record counted;
    if (!record_decode(record, gpu_counters_record_code, &counted))
        return false;
    struct counter_sum part = counter_sum_of(&counted);
    add_to_scopes(&detail->counters, context, &part);
    add_to_scopes(FIND_OR_ADD(&detail->counters_by_label, counted.label, &detail->pass_counters,
                              (struct scoped_counters){0}),
                  context, &part);

    size_t window = cpu->windows.count - cpu->window_is_open;
    size_t count = detail->window_counters.count;
    if (count == 0 || detail->window_counters.items[count - 1].window != window)
        CHECK_ALLOC(ARRAY_PUSH(&detail->window_counters, (struct window_counters){window}));
    counter_sum_join(&detail->window_counters.items[detail->window_counters.count - 1].sum, &part);
    return true;
}

/* A reading is taken at the end of the slice in progress. */
static uint64_t reading_start_ns(const struct cpu_profile *cpu, const struct outline *outline,
                                 const struct drm_usage_record *reading)
{
    size_t slice = SEARCH_COUNT_UP_TO(&outline->slice_ends_ns, cpu->slice_start_ns);
    uint64_t end_ns = slice < outline->slice_ends_ns.count ? outline->slice_ends_ns.items[slice]
                                                           : cpu->slice_start_ns;
    return subtract_or_zero(end_ns, reading->elapsed_ns);
}

static bool add_drm_usage(struct gpu_detail *detail, const struct cpu_profile *cpu,
                          const struct collector_context *context, const struct record *record)
{
    struct drm_usage_record part;
    if (!record_decode(record, drm_usage_record_code, &part))
        return false;
    struct drm_total first = {keep_string(context->strings, part.driver),
                              keep_string(context->strings, part.name), part.is_memory,
                              reading_start_ns(cpu, context->outline, &part)};
    uint64_t key = hash_bytes(HASH_SEED + part.is_memory, first.driver, strlen(first.driver) + 1);
    key = hash_bytes(key, first.name, strlen(first.name));
    struct drm_total *usage = FIND_OR_ADD(&detail->drm_by_name, key, &detail->drm, first);
    if (part.is_memory) {
        usage->last_bytes = part.amount;
        usage->peak_bytes = MAX(usage->peak_bytes, part.amount);
    } else {
        usage->busy_ns += part.amount;
        usage->elapsed_ns += part.elapsed_ns;
    }
    return true;
}

bool gpu_detail_add(struct gpu_detail *detail, const struct cpu_profile *cpu,
                    const struct collector_context *context, const struct record *record)
{
    bool skipped = !context->includes_slice;
    switch (record->kind) {
    case RECORD_PIPELINE:
    case RECORD_PIPELINE_FIRST_USE:
        return add_event(detail, record);
    case RECORD_PIPELINE_NAME:
        return add_name(detail, context, record);
    case RECORD_GPU_DRAW_SUMS:
        return skipped || add_draw_sums(detail, context, record);
    case RECORD_GPU_COSTLY_DRAW:
        return add_costly_draw(detail, context, record);
    case RECORD_GPU_COUNTERS:
        return skipped || add_counters(detail, cpu, context, record);
    case RECORD_DRM_USAGE:
        return skipped || add_drm_usage(detail, cpu, context, record);
    default:
        return true;
    }
}

static int compare_costliest_first(const void *a, const void *b)
{
    const struct pipeline_cost *first = a, *second = b;
    int order = COMPARE(second->sums[SCOPE_ALL].ns, first->sums[SCOPE_ALL].ns);
    return order ? order : COMPARE(first->hash, second->hash);
}

void gpu_detail_update(struct gpu_detail *detail)
{
    struct map ranks_by_key = {0};
    detail->ranking.count = 0;
    ARRAY_FOR_EACH (pipeline, &detail->pipelines) {
        if (pipeline->sums[SCOPE_ALL].draws == 0)
            continue;
        uint64_t key = hash_bytes(pipeline->hash, pipeline->label, strlen(pipeline->label));
        size_t index = INDEX_OF(&ranks_by_key, key, &detail->ranking,
                                (struct pipeline_cost){pipeline->hash, pipeline->label});
        for (int scope = 0; scope < SCOPE_COUNT; scope++)
            draw_sum_add(&detail->ranking.items[index].sums[scope], pipeline->sums[scope]);
    }
    map_finish(&ranks_by_key);
    ARRAY_SORT(&detail->ranking, compare_costliest_first);
}

const struct counter_sum *gpu_detail_pass_counters(const struct gpu_detail *detail, uint32_t label,
                                                   enum scope scope)
{
    const uint64_t *index = map_find(&detail->counters_by_label, label);
    const struct counter_sum *sum =
        index ? &detail->pass_counters.items[*index - 1].sums[scope] : NULL;
    return sum && sum->passes ? sum : NULL;
}

const struct counter_sum *gpu_detail_window_counters(const struct gpu_detail *detail, size_t window)
{
    size_t count = SEARCH_COUNT_UP_TO(&detail->window_counters, window);
    const struct window_counters *last = count ? &detail->window_counters.items[count - 1] : NULL;
    return last && last->window == window ? &last->sum : NULL;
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
