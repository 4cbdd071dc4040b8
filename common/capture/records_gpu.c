#include "common/capture/records_gpu.h"

#include <inttypes.h>

#include "common/util/text.h"

void shader_list_add(struct shader_list *list, struct shader_code code)
{
    if (list->count < PIPELINE_SHADERS_MAX)
        list->items[list->count++] = code;
}

void shader_file_name(uint64_t hash, enum shader_language language,
                      char name[SHADER_FILE_NAME_SIZE])
{
    text_print(name, SHADER_FILE_NAME_SIZE, "%016" PRIx64 ".%s", hash,
               language == SHADER_SPIRV ? "spv" : "glsl");
}

const char *gpu_span_kind_name(enum gpu_span_kind kind)
{
    static const char *const names[GPU_SPAN_KIND_COUNT] = {"pass", "dispatch", "transfer",
                                                           "barriers"};
    return names[kind];
}

void gpu_queue_record_code(struct codec *codec, void *record)
{
    struct gpu_queue_record *queue = record;
    codec_u32(codec, &queue->id);
    codec_below(codec, &queue->api, API_COUNT);
    codec_name(codec, &queue->name);
    codec_name(codec, &queue->device);
    codec_bool(codec, &queue->software);
    codec_bool(codec, &queue->timed);
    codec_bool(codec, &queue->calibrated);
}

/*
 * The first release rejects a fourth kind. So such a span is stored as a transfer, with a bit in
 * a mask at the record's end, which that release neither writes nor reads.
 */
ALWAYS_INLINE void code_between_masks(struct codec *codec, struct gpu_spans_record *work)
{
    if (!codec->writing && codec->position == codec->end)
        return;
    for (uint32_t first = 0; first < work->span_count && !codec->failed; first += 64) {
        struct gpu_span *spans = work->spans + first;
        uint32_t count = MIN(work->span_count - first, 64);
        uint64_t mask = 0;
        for (uint32_t i = 0; codec->writing && i < count; i++)
            mask |= (uint64_t)(spans[i].kind == GPU_SPAN_BETWEEN) << i;
        codec_u64(codec, &mask);
        for (uint32_t i = 0; !codec->writing && i < count; i++) {
            if (mask >> i & 1)
                spans[i].kind = GPU_SPAN_BETWEEN;
        }
    }
}

ALWAYS_INLINE void code_spans(struct codec *codec, struct gpu_spans_record *work)
{
    codec_u32(codec, &work->queue);
    codec_u64(codec, &work->frame);
    codec_time(codec, &work->submit_ns);
    codec_below(codec, &work->span_count, GPU_SPANS_MAX + 1);

    uint64_t previous_end_ns = work->submit_ns;
    for (uint32_t i = 0; i < work->span_count && !codec->failed; i++) {
        struct gpu_span *span = &work->spans[i];
        codec_u32(codec, &span->label);
        codec_check(codec, span->label, CAPTURE_LABEL_LIMIT);
        uint32_t kind = codec->writing ? MIN(span->kind, GPU_SPAN_TRANSFER) : 0;
        codec_below(codec, &kind, GPU_SPAN_TRANSFER + 1);
        if (!codec->writing)
            span->kind = kind;
        codec_near(codec, &span->start_ns, previous_end_ns);
        codec_check(codec, span->start_ns, CAPTURE_TIME_LIMIT_NS);
        codec_time(codec, &span->duration_ns);
        previous_end_ns = span->start_ns + span->duration_ns;
    }
    code_between_masks(codec, work);
}

FAST_RECORD_CODER(gpu_spans_record_code, code_spans)

void pipeline_record_code(struct codec *codec, void *record)
{
    struct pipeline_record *pipeline = record;
    codec_u32(codec, &pipeline->id);
    codec_u64(codec, &pipeline->frame);
    codec_u64(codec, &pipeline->time_ns);
    codec_u64(codec, &pipeline->hash);

    /* Older captures end here. */
    if (!codec->writing && codec->position == codec->end) {
        pipeline->cache = CACHE_UNKNOWN;
        pipeline->compile_ns = pipeline->shaders.count = 0;
        return;
    }
    codec_below(codec, &pipeline->cache, PIPELINE_CACHE_COUNT);
    codec_time(codec, &pipeline->compile_ns);
    codec_below(codec, &pipeline->shaders.count, PIPELINE_SHADERS_MAX + 1);
    for (uint32_t i = 0; i < pipeline->shaders.count && !codec->failed; i++) {
        struct shader_code *code = &pipeline->shaders.items[i];
        codec_u64(codec, &code->hash);
        codec_below(codec, &code->language, SHADER_LANGUAGE_COUNT);
        codec_name(codec, &code->stage);
    }
}

void pipeline_statistics_record_code(struct codec *codec, void *record)
{
    struct pipeline_statistics_record *statistics = record;
    codec_u32(codec, &statistics->pipeline);
    codec_below(codec, &statistics->count, PIPELINE_STATISTICS_MAX + 1);
    for (uint32_t i = 0; i < statistics->count && !codec->failed; i++) {
        codec_name(codec, &statistics->items[i].executable);
        codec_name(codec, &statistics->items[i].name);
        codec_real(codec, &statistics->items[i].value);
    }
}

void frame_shown_record_code(struct codec *codec, void *record)
{
    struct frame_shown_record *shown = record;
    codec_u64(codec, &shown->frame);
    codec_time(codec, &shown->present_ns);
    codec_near(codec, &shown->shown_ns, shown->present_ns);
    codec_check(codec, shown->shown_ns, CAPTURE_TIME_LIMIT_NS);
}

void gpu_draw_sums_record_code(struct codec *codec, void *record)
{
    struct gpu_draw_sums_record *draws = record;
    codec_bool(codec, &draws->trusted);
    codec_below(codec, &draws->count, GPU_DRAW_SUMS_MAX + 1);
    for (uint32_t i = 0; i < draws->count && !codec->failed; i++) {
        codec_u32(codec, &draws->sums[i].pipeline);
        codec_u64(codec, &draws->sums[i].draws);
        codec_u64(codec, &draws->sums[i].ns);
    }
}

void gpu_draw_code(struct codec *codec, void *record)
{
    struct gpu_draw *draw = record;
    codec_u32(codec, &draw->pipeline);
    codec_u32(codec, &draw->pass);
    codec_u32(codec, &draw->index);
    codec_u64(codec, &draw->frame);
    codec_u64(codec, &draw->ns);
}

void drm_usage_record_code(struct codec *codec, void *record)
{
    struct drm_usage_record *usage = record;
    codec_string(codec, &usage->driver);
    codec_string(codec, &usage->name);
    codec_bool(codec, &usage->is_memory);
    codec_u64(codec, &usage->amount);
    codec_u64(codec, &usage->elapsed_ns);
}
