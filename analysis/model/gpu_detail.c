#include "analysis/model/gpu_detail.h"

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

static bool add_event(struct gpu_detail *detail, const struct collector_context *context,
                      const struct record *record)
{
    struct pipeline_record event;
    if (!record_decode(record, pipeline_record_code, &event))
        return false;
    bool first_use = record->kind == RECORD_PIPELINE_FIRST_USE;
    uint32_t index = pipeline_index(detail, event.id);
    if (!first_use) {
        detail->pipelines.items[index].hash = event.hash;
        shaders_add_build(&detail->shaders, context, &event, &detail->pipelines.items[index].build);
    }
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

static bool add_statistics(struct gpu_detail *detail, const struct collector_context *context,
                           const struct record *record)
{
    struct pipeline_statistics_record statistics;
    if (!record_decode(record, pipeline_statistics_record_code, &statistics))
        return false;
    uint32_t index = pipeline_index(detail, statistics.pipeline);
    shaders_add_statistics(&detail->shaders, context, &statistics,
                           &detail->pipelines.items[index].build);
    return true;
}

static bool add_shader_folder(struct gpu_detail *detail, const struct collector_context *context,
                              const struct record *record)
{
    struct note_record folder;
    if (!record_decode(record, note_record_code, &folder))
        return false;
    detail->shaders.folder = keep_string(context->strings, folder.text);
    return true;
}

/* Where another window takes over, its first frames may be shown before the old one's last. */
static bool add_shown(struct gpu_detail *detail, const struct record *record)
{
    struct frame_shown_record shown;
    if (!record_decode(record, frame_shown_record_code, &shown) ||
        shown.shown_ns < shown.present_ns)
        return false;
    if (detail->shown.count == 0 ||
        shown.frame > detail->shown.items[detail->shown.count - 1].frame)
        CHECK_ALLOC(ARRAY_PUSH(&detail->shown, shown));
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
        STEP_SUMS_ADD(context->steps, SUM_PIPELINE, index,
                      cell_within(context->steps->slice, ~CELL_ORDINARY), part.draws, part.ns);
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
    draw.pipeline = pipeline_index(detail, draw.pipeline);
    if (context->steps)
        CHECK_ALLOC(ARRAY_PUSH(&detail->recorded_draws, draw));
    if (context->scopes->steady_frames
            ? !scopes_frame_is_steady(context->scopes, context->outline, draw.frame)
            : !context->includes_slice)
        return true;
    CHECK_ALLOC(ARRAY_PUSH(&detail->costly_draws, draw));

    struct gpu_draw *draws = detail->costly_draws.items;
    for (size_t i = detail->costly_draws.count - 1; i > 0 && draws[i - 1].ns < draw.ns; i--) {
        draws[i] = draws[i - 1];
        draws[i - 1] = draw;
    }
    detail->costly_draws.count = MIN(detail->costly_draws.count, COSTLY_DRAWS_KEPT);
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
        return add_event(detail, context, record);
    case RECORD_PIPELINE_NAME:
        return add_name(detail, context, record);
    case RECORD_GPU_DRAW_SUMS:
        return skipped || add_draw_sums(detail, context, record);
    case RECORD_GPU_COSTLY_DRAW:
        return add_costly_draw(detail, context, record);
    case RECORD_PIPELINE_STATISTICS:
        return add_statistics(detail, context, record);
    case RECORD_SHADER_FOLDER:
        return add_shader_folder(detail, context, record);
    case RECORD_FRAME_SHOWN:
        return add_shown(detail, record);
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

uint64_t pipeline_key(uint64_t hash, const char *label)
{
    return hash_bytes(hash, label, strlen(label));
}

void gpu_detail_update(struct gpu_detail *detail)
{
    struct map ranks_by_key = {0};
    detail->ranking.count = 0;
    ARRAY_FOR_EACH (pipeline, &detail->pipelines) {
        if (pipeline->sums[SCOPE_ALL].draws == 0)
            continue;
        uint64_t key = pipeline_key(pipeline->hash, pipeline->label);
        size_t index = INDEX_OF(&ranks_by_key, key, &detail->ranking,
                                (struct pipeline_cost){pipeline->hash, pipeline->label});
        for (int scope = 0; scope < SCOPE_COUNT; scope++)
            draw_sum_add(&detail->ranking.items[index].sums[scope], pipeline->sums[scope]);
    }
    map_finish(&ranks_by_key);
    ARRAY_SORT(&detail->ranking, compare_costliest_first);
}

void gpu_detail_finish(struct gpu_detail *detail)
{
    ARRAY_FINISH(&detail->pipelines);
    ARRAY_FINISH(&detail->events);
    ARRAY_FINISH(&detail->costly_draws);
    ARRAY_FINISH(&detail->recorded_draws);
    ARRAY_FINISH(&detail->ranking);
    shaders_finish(&detail->shaders);
    ARRAY_FINISH(&detail->shown);
    ARRAY_FINISH(&detail->drm);
    map_finish(&detail->pipelines_by_id);
    map_finish(&detail->drm_by_name);
    change_list_finish(&detail->changed_pipelines);
}
