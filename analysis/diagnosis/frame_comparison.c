#include "analysis/diagnosis/frame_comparison.h"

#include <stdlib.h>

#include "analysis/diagnosis/cadence.h"
#include "analysis/diagnosis/path_walk.h"
#include "analysis/diagnosis/usual_frames.h"
#include "common/util/checked_alloc.h"

enum {
    WALKED_NEIGHBOURS = 8,
    SPILL_FRAMES = 4, /* how far ahead of a hitch a thread may have begun its work, or behind it */
    DISORDER_FRAMES = 64, /* how far records of different threads and queues may be out of order */
};

static bool is_normal(const struct usual_frames *normal, uint64_t number)
{
    if (normal->count == 0 || number < normal->items[0]->index ||
        number > normal->items[normal->count - 1]->index)
        return false;
    for (size_t i = 0; i < normal->count; i++) {
        if (normal->items[i]->index == number)
            return true;
    }
    return false;
}

static int compare_passes(const void *a, const void *b)
{
    const struct frame_pass *first = a, *second = b;
    return first->ms != second->ms ? COMPARE(second->ms, first->ms)
                                   : COMPARE(first->label, second->label);
}

static void add_passes(struct frame_gpu *work, const struct gpu_profile *gpu,
                       const struct usual_frames *normal)
{
    uint64_t oldest = MIN(work->frame, normal->count ? normal->items[0]->index : UINT64_MAX);
    struct map passes_by_label = {0};
    const struct recent_span *span;
    for (size_t age = 0; (span = gpu_recent_span(gpu, age)); age++) {
        if (span->frame + DISORDER_FRAMES < oldest)
            break;
        work->steps += 2;
        bool is_own = span->frame == work->frame;
        if (!is_own && !is_normal(normal, span->frame))
            continue;
        struct frame_pass *pass = FIND_OR_ADD(&passes_by_label, span->label, &work->passes,
                                              (struct frame_pass){span->label, span->kind});
        work->steps += 2 * LOOK_UP_STEPS;
        pass->count += is_own;
        if (is_own)
            pass->ms += span->ms;
        else
            pass->usual_ms += span->ms / (double)normal->count;
    }
    map_finish(&passes_by_label);

    size_t kept = 0;
    ARRAY_FOR_EACH (pass, &work->passes) {
        if (pass->count)
            work->passes.items[kept++] = *pass;
    }
    work->passes.count = kept;
    ARRAY_SORT(&work->passes, compare_passes);
}

static struct frame_gpu compare_gpu(const struct model *model, uint64_t number,
                                    const struct usual_frames *normal)
{
    struct frame_gpu work = {number, ms_of(gpu_frame_busy_ns(model->gpu, number))};
    add_passes(&work, model->gpu, normal);
    for (size_t i = model->detail->events.count; i-- > 0; work.steps++) {
        const struct pipeline_event *event = &model->detail->events.items[i];
        if (event->frame + DISORDER_FRAMES < number)
            break;
        if (event->frame != number)
            continue;
        work.events = (struct event_range){number, i, work.events.end ?: i + 1};
        if (event->first_use)
            work.pipelines_first_used++;
        else
            work.pipelines_created++;
    }
    return work;
}

static uint64_t find_awaited_frame(const struct gpu_profile *gpu, const struct frame *frame)
{
    uint64_t longest = frame->index, longest_ns = 0;
    for (uint64_t age = MIN(frame->index, FRAMES_IN_FLIGHT) + 1; age-- > 0;) {
        uint64_t number = frame->index - age;
        const struct gpu_frame *work = gpu_frame_find(gpu, number);
        uint64_t ns = work ? MIN(work->busy_ns,
                                 subtract_or_zero(work->covered_until_ns, frame_start_ns(frame)))
                           : 0;
        if (ns > longest_ns) {
            longest = number;
            longest_ns = ns;
        }
    }
    return longest;
}

/* This and the next return their steps. */
static uint64_t find_longest_calls(struct frame_comparison *comparison,
                                   const struct cpu_profile *cpu)
{
    uint64_t steps = 0;
    for (size_t i = cpu->slow_calls.count; i-- > 0; steps++) {
        const struct slow_call_record *call = &cpu->slow_calls.items[i];
        if (call->frame + DISORDER_FRAMES < comparison->frame.index &&
            call->start_ns + call->duration_ns + NS_PER_S < comparison->frame.end_ns)
            break;
        struct slow_call_record *longest =
            &comparison->longest_calls[cpu->commands.items[call->command].stage];
        if (call->frame == comparison->frame.index && call->duration_ns > longest->duration_ns)
            *longest = *call;
    }
    return steps;
}

static uint64_t find_long_zones(struct frame_comparison *comparison,
                                const struct zone_profile *zones)
{
    size_t first = zones->long_zones.count;
    for (; first > 0; first--) {
        const struct long_zone *zone = &zones->long_zones.items[first - 1];
        if (zone->start_ns + zone->duration_ns + SETTLING_NS < frame_start_ns(&comparison->frame))
            break;
    }
    comparison->first_long_zone = first;
    return 2 * (zones->long_zones.count - first);
}

struct usual_run {
    const struct frame *first;
    size_t count;
};

/* The longest unbroken run of normal frames in the range, outside which there are no samples. */
static struct usual_run find_usual_run(const struct model *model, const struct frame *own,
                                       const struct usual_frames *normal)
{
    struct usual_run longest = {0};
    size_t run = 0;
    for (size_t i = 0; i < normal->count; i++) {
        const struct frame *frame = normal->items[i];
        if (!options_include(model->options, frame_start_ns(frame)) ||
            !options_include(model->options, frame->end_ns)) {
            run = 0;
            continue;
        }
        run = run && frame == normal->items[i - 1] + 1 ? MIN(run + 1, WALKED_NEIGHBOURS) : 1;
        if (run > longest.count || (run == longest.count && frame < own))
            longest = (struct usual_run){frame + 1 - run, run};
    }
    return longest;
}

struct usual_spans {
    struct time_span items[2 * HITCH_NEIGHBOURS];
    size_t count, frames;
};

/* Of the normal frames that have samples, and are more than `distance` from the frame. */
static struct usual_spans find_sampled_spans(const struct model *model, const struct frame *own,
                                             const struct usual_frames *normal, ptrdiff_t distance)
{
    struct usual_spans spans = {0};
    uint64_t sampled_ns = samples_recent(model->samples)->latest_us * NS_PER_US;
    for (size_t i = 0; i < normal->count; i++) {
        const struct frame *frame = normal->items[i];
        uint64_t start_ns = frame_start_ns(frame);
        if (MAX(frame - own, own - frame) <= distance || start_ns >= sampled_ns ||
            !options_include(model->options, start_ns) ||
            !options_include(model->options, frame->end_ns))
            continue;
        if (spans.count == 0 || spans.items[spans.count - 1].end_ns != start_ns)
            spans.items[spans.count++].start_ns = start_ns;
        spans.items[spans.count - 1].end_ns = frame->end_ns;
        spans.frames++;
    }
    return spans;
}

static void compare_samples(struct frame_comparison *comparison, const struct model *model,
                            const struct frame *frame, const struct usual_frames *normal)
{
    struct usual_spans usual = find_sampled_spans(model, frame, normal, SPILL_FRAMES);
    if (usual.frames <= SPILL_FRAMES)
        usual = find_sampled_spans(model, frame, normal, 0);
    frame_samples_init(&comparison->samples, samples_recent(model->samples),
                       (struct time_span){frame_start_ns(frame), frame->end_ns}, usual.items,
                       usual.count, usual.frames);
    growth_tree_init(&comparison->growth, samples_tree(model->samples), &comparison->samples);
    if (model->options->has_frame && model->options->frame == frame->index)
        frame_samples_list_functions(&comparison->samples, samples_tree(model->samples));
}

static void mark_unusual(struct timelines *own, struct frame_comparison *comparison)
{
    struct growth_tree *growth = &comparison->growth;
    double *shares = CHECK_ALLOC(calloc(growth->roots.count + 1, sizeof *shares));
    growth_tree_find_unusual(growth, comparison->ms, comparison->usual.ms, shares);
    for (size_t i = 0; i < growth->roots.count; i++) {
        struct timeline *thread = timelines_find(own, growth_tree_thread(growth, i)->tid);
        if (thread)
            thread->unusual = fmin(shares[i], 1 - thread->polling);
    }
    free(shares);
}

static void compare_paths(struct frame_comparison *comparison, const struct model *model,
                          const struct frame *frame, struct usual_run run, bool with_samples)
{
    struct timelines usual = {0}, own;
    if (run.count) {
        struct cadence cadence =
            cadence_of(model, (struct time_span){frame->end_ns, frame->end_ns});
        timelines_init(&usual, model, run.first, run.count, with_samples);
        struct path_walk walk = {model, &usual, .cadence = cadence};
        path_walk_frames(&walk, run.first, run.count, 0);
        path_add_all(&comparison->usual_path, &walk.path, 1 / (double)run.count);
        path_finish(&walk.path);
    }
    timelines_init(&own, model, frame, 1, with_samples);
    mark_unusual(&own, comparison);
    struct path_walk walk = {model, &own, &usual, .route = &comparison->route};
    path_walk_frames(&walk, frame, 1, 0);
    comparison->path = walk.path;
    comparison->handover = walk.longest_handover;
    comparison->lock = walk.longest_lock;
    timelines_finish(&own);
    timelines_finish(&usual);
}

void frame_comparison_init(struct frame_comparison *comparison, const struct model *model,
                           size_t index, bool with_samples)
{
    const struct frame *frame = &model->frames->all.items[index];
    uint64_t awaited = find_awaited_frame(model->gpu, frame);
    struct usual_frames normal = usual_frames_around(model, index, awaited);
    *comparison = (struct frame_comparison){*frame, ms_of(frame->duration_ns), normal.ms};

    frame_average_add_frame(&comparison->now, model, frame);
    frame_average_divide(&comparison->now);
    for (size_t i = 0; i < normal.count; i++)
        frame_average_add_frame(&comparison->usual, model, normal.items[i]);
    frame_average_divide(&comparison->usual);

    comparison->gpu = compare_gpu(model, frame->index, &normal);
    comparison->awaited = compare_gpu(model, awaited, &normal);
    uint64_t steps =
        find_longest_calls(comparison, model->cpu) + find_long_zones(comparison, model->zones);
    struct usual_run run = find_usual_run(model, frame, &normal);
    if (with_samples)
        compare_samples(comparison, model, frame, &normal);
    compare_paths(comparison, model, frame, run, with_samples);
    budget_take_steps(model->budget, steps + comparison->gpu.steps + comparison->awaited.steps +
                                         comparison->samples.steps + comparison->growth.steps);
    comparison->growth.steps = 0;
}

void frame_comparison_finish(struct frame_comparison *comparison)
{
    frame_average_finish(&comparison->now);
    frame_average_finish(&comparison->usual);
    ARRAY_FINISH(&comparison->gpu.passes);
    ARRAY_FINISH(&comparison->awaited.passes);
    frame_samples_finish(&comparison->samples);
    growth_tree_finish(&comparison->growth);
    path_finish(&comparison->path);
    path_finish(&comparison->usual_path);
    ARRAY_FINISH(&comparison->route);
}
