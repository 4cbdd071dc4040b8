#include "analysis/profile.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/model/frame_statistics.h"
#include "analysis/step_totals.h"
#include "common/util/checked_alloc.h"
#include "common/util/search.h"

/* A frame does not wait longer for its neighbours, since samples and passes are soon forgotten. */
#define MAX_SETTLING_NS (20 * NS_PER_S)

static void keep_ranges(struct profile *profile)
{
    struct kept_ranges *ranges = profile->ranges = CHECK_ALLOC(calloc(1, sizeof *ranges));
    ranges->sums.budget = &profile->budget;
    profile->context.steps = profile->gpu.steps = ranges->stacks.sums = &ranges->sums;
    samples_keep_steps(profile->samples, &ranges->stacks);
    steps_init(&ranges->sums.steps, &profile->outline, &profile->scopes, profile->asked);
}

void profile_init(struct profile *profile, const struct profile_options *options)
{
    *profile = (struct profile){.options = *options,
                                .asked = {options->from_ns, options->to_ns},
                                .samples = samples_create(options)};
    profile->model = (struct model){.options = &profile->options,
                                    .run = &profile->run,
                                    .cpu = &profile->cpu,
                                    .frames = &profile->frames,
                                    .gpu = &profile->gpu,
                                    .detail = &profile->detail,
                                    .counters = &profile->counters,
                                    .zones = &profile->zones,
                                    .samples = profile->samples,
                                    .activity = &profile->activity,
                                    .waits = &profile->waits,
                                    .outline = &profile->outline,
                                    .scopes = &profile->scopes,
                                    .labels = &profile->labels,
                                    .budget = &profile->budget};
    profile->context =
        (struct collector_context){&profile->options, &profile->budget, &profile->run.strings,
                                   &profile->outline, &profile->scopes};
    samples_set_late_names(profile->samples, &profile->outline.late_names);
    samples_set_scopes(profile->samples, &profile->scopes);
    samples_set_gaps(profile->samples, &profile->outline.gaps);
    gpu_init(&profile->gpu, &profile->outline, &profile->scopes, &profile->budget);
    if (options->keeps_ranges)
        keep_ranges(profile);
}

/* For the slice that the next records are part of. */
static void find_slice_scopes(struct profile *profile)
{
    struct collector_context *context = &profile->context;
    uint64_t slice_start_ns = profile->cpu.slice_start_ns;
    const struct outline *outline = &profile->outline;
    const struct scopes *scopes = &profile->scopes;
    context->includes_slice = options_include(&profile->options, slice_start_ns);
    context->is_steady_slice = time_range_has(&scopes->steady_slices, slice_start_ns);
    size_t slice = SEARCH_COUNT_UP_TO(&outline->slice_ends_ns, slice_start_ns);
    struct time_span span = {slice_start_ns, context->is_steady_slice
                                                 ? outline->slice_ends_ns.items[slice]
                                                 : slice_start_ns};
    context->is_ordinary_slice = time_range_covers(&scopes->ordinary, span.start_ns, span.end_ns);
    if (context->steps)
        context->steps->slice =
            steps_cell_of_slice(&context->steps->steps, span,
                                cell_scopes(context->includes_slice, context->is_steady_slice,
                                            context->is_ordinary_slice));
}

/* Likewise for the frame. */
static void find_frame_scopes(struct profile *profile)
{
    struct collector_context *context = &profile->context;
    const struct outline *outline = &profile->outline;
    const struct scopes *scopes = &profile->scopes;
    size_t index = profile->frames.all.count;
    const struct outline_frame *frame =
        index < outline->frames.count ? &outline->frames.items[index] : NULL;
    context->is_steady_frame = frame && scopes_is_steady(scopes, frame);
    context->is_ordinary_frame = frame && time_range_has(&scopes->ordinary, frame->end_ns - 1);
    if (context->steps)
        context->steps->frame = steps_cell_of_frame(
            &context->steps->steps, frame ? frame->end_ns : 0,
            cell_scopes(false, context->is_steady_frame, context->is_ordinary_frame));
}

static bool collect_spans(struct profile *profile, const struct record *record)
{
    struct gpu_spans_record work;
    if (!record_decode(record, gpu_spans_record_code, &work))
        return false;
    recent_waits_add_spans(&profile->waits, &work);
    bool is_sound = gpu_add_spans(&profile->gpu, &profile->context, &work);
    if (is_sound && profile->ranges)
        excerpts_add_spans(&profile->ranges->excerpts, &profile->model, &work);
    return is_sound;
}

static bool collect_frame(struct profile *profile, const struct record *record)
{
    struct frame_table *frames = &profile->frames;
    size_t count = frames->all.count;
    bool is_sound = frame_table_add(frames, &profile->cpu, &profile->context, record);
    if (is_sound && record->kind == RECORD_FRAME)
        zones_end_frame(&profile->zones,
                        frames->all.count > count && profile->context.is_steady_frame);
    return is_sound;
}

static bool collect_gap(struct profile *profile, const struct record *record)
{
    uint64_t last_ns = profile->cpu.gap_end_ns;
    bool is_sound = cpu_add(&profile->cpu, &profile->context, record);
    if (profile->cpu.gap_end_ns > last_ns) {
        profile->waits.gap_end_ns = profile->cpu.gap_end_ns;
        frame_table_restart(&profile->frames);
        zones_end_frame(&profile->zones, false);
    }
    return is_sound;
}

/* Kinds from later versions are skipped. */
static bool collect(struct profile *profile, const struct record *record)
{
    struct cpu_profile *cpu = &profile->cpu;
    const struct collector_context *context = &profile->context;
    uint32_t kind = record->kind;
    if (kind == RECORD_GAP)
        return collect_gap(profile, record);
    if (kind == RECORD_DRIVER)
        return samples_add_driver(profile->samples, record);
    if (kind < RECORD_COMMAND || kind == RECORD_TIER || kind == RECORD_MARK ||
        kind == RECORD_SECOND)
        return run_info_add(&profile->run, record, context->includes_slice);
    if (kind >= RECORD_FIRST_OF_ZONES && kind <= RECORD_LAST_OF_ZONES)
        return zones_add(&profile->zones, cpu, context, record);
    if (kind == RECORD_FRAME || kind == RECORD_THREAD_FRAME)
        return collect_frame(profile, record);
    if (kind == RECORD_GPU_SPANS)
        return collect_spans(profile, record);
    if (!recent_waits_add(&profile->waits, cpu, context, record))
        return false;
    if (kind == RECORD_SURFACE)
        return surfaces_add(&profile->surfaces, context, record);
    if (kind < RECORD_GPU_QUEUE)
        return cpu_add(cpu, context, record);
    if (kind == RECORD_GPU_QUEUE)
        return gpu_add_queue(&profile->gpu, context, record);
    if (kind == RECORD_FIXED_STATISTICS || (kind >= RECORD_COUNTER && kind <= RECORD_SENSORS))
        return counters_collect(&profile->counters, cpu, context, record);
    if (kind < RECORD_FIRST_OF_SAMPLER)
        return gpu_detail_add(&profile->detail, cpu, context, record);
    if (kind > RECORD_LAST_OF_SAMPLER)
        return true;
    bool is_sound = samples_add(profile->samples, record);
    thread_activity_add(&profile->activity, samples_recent(profile->samples), context, record);
    return is_sound;
}

static void examine_frame(struct profile *profile, size_t index)
{
    struct frame *frame = &profile->frames.all.items[index];
    frame->kind = profile->outline.frames.items[index].kind;
    if (hitches_should_examine(&profile->options, frame) && !profile->budget.refusal) {
        gpu_settle(&profile->gpu, frame->end_ns + NS_PER_S);
        hitches_examine(&profile->hitches, &profile->model, index);
    }
}

/* Examines for good the frames that are old enough. It has to keep up with the records. */
static void settle_frames(struct profile *profile)
{
    struct frame_table *frames = &profile->frames;
    hitches_drop_unsettled(&profile->hitches);
    for (; frames->settled_frames < frames->all.count; frames->settled_frames++) {
        size_t index = frames->settled_frames;
        bool has_neighbours = index + HITCH_NEIGHBOURS + 1 < frames->all.count;
        uint64_t age_ns =
            subtract_or_zero(profile->cpu.slice_start_ns, frames->all.items[index].end_ns);
        if (age_ns < (has_neighbours ? SETTLING_NS : MAX_SETTLING_NS))
            break;
        examine_frame(profile, index);
    }
    hitches_settle(&profile->hitches);
    verdicts_walk_settled(&profile->verdicts, &profile->model);
}

static void advance_ranges(struct profile *profile)
{
    struct kept_ranges *ranges = profile->ranges;
    excerpts_advance(&ranges->excerpts, &profile->model, &ranges->stacks);
    step_sums_limit(&ranges->sums);
    find_slice_scopes(profile);
    find_frame_scopes(profile);
}

static void add_record(struct profile *profile, const struct record *record)
{
    if (profile_is_refused(profile))
        return;
    profile->budget.file_bytes = record->offset;
    size_t windows = profile->cpu.windows.count;
    if (!collect(profile, record)) {
        if (profile->malformed_records == 0)
            profile->first_malformed = (struct record){record->kind, .offset = record->offset};
        profile->malformed_records++;
    }
    if (record->kind == RECORD_PROCESS)
        samples_set_start(profile->samples, profile->run.process.start_unix_ns);
    if (record->kind == RECORD_PROCESS)
        samples_set_program(profile->samples, run_info_program(&profile->run));
    if (record->kind == RECORD_TIER && !run_info_wraps(&profile->run, STAGE_UNWRAPPED))
        samples_find_unwrapped_calls(profile->samples);
    thread_labels_add(&profile->labels, &profile->cpu, profile->samples, &profile->activity,
                      record);
    if (record->kind == RECORD_SLICE || record->kind == RECORD_GAP)
        find_slice_scopes(profile);
    if (record->kind == RECORD_FRAME)
        find_frame_scopes(profile);
    if (profile->cpu.windows.count > windows)
        budget_take_memory(&profile->budget, sizeof(struct verdict));
    if (record->kind == RECORD_SLICE)
        settle_frames(profile);
    if (record->kind == RECORD_SLICE && profile->ranges)
        advance_ranges(profile);
}

static void add_to_outline(void *outline, const struct record *record)
{
    outline_add(outline, record);
}

static struct time_span span_of_frame(const struct outline *outline, uint64_t number)
{
    ARRAY_FOR_EACH (frame, &outline->frames) {
        if (frame->number == number)
            return (struct time_span){subtract_or_zero(frame->end_ns, frame->duration_ns),
                                      frame->end_ns};
    }
    return (struct time_span){0};
}

static void set_ranges(struct profile *profile, bool is_first)
{
    struct profile_options *options = &profile->options;
    struct time_span span =
        options->cuts_slices ? profile->asked : scopes_snap(&profile->outline, profile->asked);
    options->from_ns = span.start_ns;
    options->to_ns = span.end_ns;
    samples_set_span(profile->samples, span);
    if (options->keeps_addresses)
        samples_keep_addresses(profile->samples,
                               options->has_frame ? span_of_frame(&profile->outline, options->frame)
                                                  : span);
    scopes_extend(&profile->scopes, &profile->outline, span);
    if (profile->scopes.steady_frames)
        samples_set_first_frame(profile->samples,
                                time_range_extent(&profile->scopes.ranges[SCOPE_STEADY]).start_ns);
    if (profile->ranges && is_first) {
        steps_finish(&profile->ranges->sums.steps);
        steps_init(&profile->ranges->sums.steps, &profile->outline, &profile->scopes, span);
    }
    find_slice_scopes(profile);
    find_frame_scopes(profile);
}

enum capture_status profile_read_record(struct profile *profile, struct capture_reader *reader,
                                        struct record *record)
{
    enum capture_status status = capture_reader_next(reader, record);
    if (status == CAPTURE_DAMAGED)
        profile->damaged_at = reader->offset;
    profile->is_joined = status == CAPTURE_JOINED;
    if (status != CAPTURE_OK)
        return status;

    if (record->offset >= profile->outlined_until) {
        bool is_first = profile->outlined_until == 0;
        profile->outlined_until = record->offset;
        CHECK_ALLOC(capture_reader_scan(reader, &profile->outlined_until, add_to_outline,
                                        &profile->outline));
        outline_update(&profile->outline);
        /* The range stays where it is while the file grows. */
        if (is_first) {
            struct text problem = TEXT_IN(profile->range_problem);
            moments_resolve(profile->options.from, profile->options.to, &profile->outline,
                            &profile->asked, &problem);
        }
        set_ranges(profile, is_first);
    }
    add_record(profile, record);
    return CAPTURE_OK;
}

enum capture_status profile_read(struct profile *profile, struct capture_reader *reader,
                                 size_t limit)
{
    enum capture_status status = CAPTURE_OK;
    struct record record;
    while (limit-- > 0 && status == CAPTURE_OK)
        status = profile_read_record(profile, reader, &record);
    return status;
}

bool profile_tell_refusal(const struct profile *profile, struct text *why)
{
    if (profile->budget.refusal)
        text_append(why,
                    "refused at byte %" PRIu64 ": it %s, so drawprof did not write it this way",
                    profile->budget.file_bytes, profile->budget.refusal);
    else
        text_append(why, "%s", profile->range_problem);
    return profile_is_refused(profile);
}

static void find_extent(struct profile *profile)
{
    const struct cpu_profile *cpu = &profile->cpu;
    struct time_span extent = {UINT64_MAX, 0};
    if (cpu->windows.count > 0)
        extent = (struct time_span){cpu->windows.items[0].start_ns,
                                    cpu->windows.items[cpu->windows.count - 1].end_ns};
    ARRAY_FOR_EACH (whole, &profile->outline.gaps.all) {
        struct time_span gap =
            profile_clip(profile, (struct time_span){whole->start_ns, whole->end_ns});
        if (gap.start_ns < gap.end_ns)
            extent = (struct time_span){MIN(extent.start_ns, gap.start_ns),
                                        MAX(extent.end_ns, gap.end_ns)};
    }
    profile->start_ns = MIN(extent.start_ns, extent.end_ns);
    profile->end_ns = extent.end_ns;
}

void profile_advance(struct profile *profile)
{
    find_extent(profile);
    gpu_update(&profile->gpu);

    /* What has not settled is examined again at each call, which is not the capture's fault. */
    struct resource_budget before = profile->budget;
    settle_frames(profile);
    for (size_t i = profile->frames.settled_frames; i < profile->frames.all.count; i++)
        examine_frame(profile, i);
    hitches_examine_end(&profile->hitches, &profile->model);
    hitches_summarise(&profile->hitches, &profile->frames);
    frame_statistics_advance(&profile->frames, &profile->cpu, &profile->gpu);
    verdicts_advance(&profile->verdicts, &profile->model);
    before.refusal = profile->budget.refusal;
    profile->budget = before;
}

void profile_update(struct profile *profile)
{
    samples_flush(profile->samples);
    profile_advance(profile);
    gpu_detail_update(&profile->detail);
    frame_statistics_update(&profile->frames, &profile->cpu, &profile->gpu);
    zones_update(&profile->zones);
    profile->display = display_times_of(&profile->model);
    verdicts_update(&profile->verdicts, &profile->model);

    string_set_finish(&profile->warnings);
    if (profile->is_joined)
        warnings_about_joined_captures(&profile->warnings);
    warnings_about_file(&profile->warnings, &profile->run, profile->damaged_at,
                        profile->malformed_records, &profile->first_malformed);
    warnings_about_run(&profile->warnings, &profile->model);
    warnings_about_samples(&profile->warnings, profile->samples, profile->options.debug_dir);
}

void profile_end_ranges(const struct profile *profile)
{
    struct kept_ranges *ranges = profile->ranges;
    step_totals_add(&ranges->sums, &profile->model, &profile->hitches);
    excerpts_end(&ranges->excerpts, &profile->model, &ranges->stacks);
}

void profile_finish(struct profile *profile)
{
    if (profile->ranges) {
        excerpts_finish(&profile->ranges->excerpts);
        step_stacks_finish(&profile->ranges->stacks);
        step_sums_finish(&profile->ranges->sums);
        free(profile->ranges);
    }
    outline_finish(&profile->outline);
    scopes_finish(&profile->scopes);
    surfaces_finish(&profile->surfaces);
    thread_labels_finish(&profile->labels);
    samples_destroy(profile->samples);
    zones_finish(&profile->zones);
    verdicts_finish(&profile->verdicts);
    hitches_finish(&profile->hitches);
    thread_activity_finish(&profile->activity);
    recent_waits_finish(&profile->waits);
    gpu_detail_finish(&profile->detail);
    counters_finish(&profile->counters);
    gpu_finish(&profile->gpu);
    frame_table_finish(&profile->frames);
    cpu_finish(&profile->cpu);
    run_info_finish(&profile->run);
    string_set_finish(&profile->warnings);
}
