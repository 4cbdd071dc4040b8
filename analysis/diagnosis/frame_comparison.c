#include "analysis/diagnosis/frame_comparison.h"

#include <math.h>

#include "analysis/diagnosis/slow_frames.h"
#include "analysis/profile.h"
#include "common/util/checked_alloc.h"

enum {
    FRAMES_IN_FLIGHT = 3,
    SAMPLED_NEIGHBOURS = 8,
    DISORDER_FRAMES = 64, /* how far records of different threads and queues may be out of order */
};

struct normal_frames {
    const struct frame *items[2 * HITCH_NEIGHBOURS];
    size_t count;
};

/* Those on the other side of a change of scene are as far from normal as another hitch is. */
static struct normal_frames find_normal_frames(const struct frame_table *frames, size_t place,
                                               double usual_ms, uint64_t awaited)
{
    struct normal_frames normal = {0};
    struct neighbours around = neighbours_of(frames, place);
    for (size_t i = around.first; i < around.end; i++) {
        double ms = ms_of(frames->all.items[i].duration_ns);
        if (i != place && frames->all.items[i].index != awaited && ms <= 1.5 * usual_ms &&
            1.5 * ms >= usual_ms)
            normal.items[normal.count++] = &frames->all.items[i];
    }
    return normal;
}

static bool is_normal(const struct normal_frames *normal, uint64_t index)
{
    if (normal->count == 0 || index < normal->items[0]->index ||
        index > normal->items[normal->count - 1]->index)
        return false;
    for (size_t i = 0; i < normal->count; i++) {
        if (normal->items[i]->index == index)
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
                       const struct normal_frames *normal)
{
    uint64_t oldest = MIN(work->frame, normal->count ? normal->items[0]->index : UINT64_MAX);
    struct map places = {0};
    const struct recent_span *span;
    for (size_t age = 0; (span = gpu_recent_span(gpu, age)); age++) {
        if (span->frame + DISORDER_FRAMES < oldest)
            break;
        work->steps += 2;
        bool is_own = span->frame == work->frame;
        if (!is_own && !is_normal(normal, span->frame))
            continue;
        size_t place = INDEX_OF(&places, span->label, &work->passes,
                                (struct frame_pass){span->label, span->kind});
        struct frame_pass *pass = CHECK_ALLOC(ARRAY_AT(&work->passes, place));
        work->steps += 2 * LOOK_UP_STEPS;
        pass->count += is_own;
        if (is_own)
            pass->ms += span->ms;
        else
            pass->usual_ms += span->ms / (double)normal->count;
    }
    map_finish(&places);

    size_t kept = 0;
    ARRAY_FOR_EACH (pass, &work->passes) {
        if (pass->count)
            work->passes.items[kept++] = *pass;
    }
    work->passes.count = kept;
    ARRAY_SORT(&work->passes, compare_passes);
}

static struct frame_gpu study_gpu(const struct profile *profile, uint64_t index,
                                  const struct normal_frames *normal)
{
    struct frame_gpu work = {index, ms_of(gpu_frame_busy_ns(&profile->gpu, index))};
    add_passes(&work, &profile->gpu, normal);
    for (size_t i = profile->detail.events.count; i-- > 0; work.steps++) {
        const struct pipeline_event *event = &profile->detail.events.items[i];
        if (event->frame + DISORDER_FRAMES < index)
            break;
        if (event->frame == index)
            ++*(event->first_use ? &work.pipelines_first_used : &work.pipelines_created);
    }
    return work;
}

static uint64_t find_awaited_frame(const struct gpu_profile *gpu, const struct frame *frame)
{
    uint64_t longest = frame->index, longest_ns = 0;
    for (uint64_t index = subtract_or_zero(frame->index, FRAMES_IN_FLIGHT); index <= frame->index;
         index++) {
        const struct gpu_frame *work = gpu_frame_find(gpu, index);
        uint64_t ns = work ? MIN(work->busy_ns,
                                 subtract_or_zero(work->covered_until_ns, frame_start_ns(frame)))
                           : 0;
        if (ns > longest_ns) {
            longest = index;
            longest_ns = ns;
        }
    }
    return longest;
}

/* This and the next return their steps. */
static uint64_t find_longest_calls(struct frame_study *study, const struct cpu_profile *cpu)
{
    uint64_t steps = 0;
    for (size_t i = cpu->slow_calls.count; i-- > 0; steps++) {
        const struct slow_call_record *call = &cpu->slow_calls.items[i];
        if (call->frame + DISORDER_FRAMES < study->frame.index &&
            call->start_ns + call->duration_ns + NS_PER_S < study->frame.end_ns)
            break;
        struct slow_call_record *longest =
            &study->longest_calls[cpu->commands.items[call->command].stage];
        if (call->frame == study->frame.index && call->duration_ns > longest->duration_ns)
            *longest = *call;
    }
    return steps;
}

static uint64_t find_long_zones(struct frame_study *study, const struct zone_profile *zones)
{
    size_t first = zones->long_zones.count;
    for (; first > 0; first--) {
        const struct long_zone *zone = &zones->long_zones.items[first - 1];
        if (zone->start_ns + zone->duration_ns + SETTLING_NS < frame_start_ns(&study->frame))
            break;
    }
    study->first_long_zone = first;
    return 2 * (zones->long_zones.count - first);
}

/* The normal samples are those of the longest unbroken run of normal frames in the range. */
static void study_samples(struct frame_study *study, struct profile *profile,
                          const struct normal_frames *normal)
{
    struct time_span usual = {0};
    size_t usual_frames = 0, run = 0;
    for (size_t i = 0; i < normal->count; i++) {
        const struct frame *frame = normal->items[i];
        if (!options_include(&profile->options, frame_start_ns(frame)) ||
            !options_include(&profile->options, frame->end_ns)) {
            run = 0;
            continue;
        }
        run = run && frame == normal->items[i - 1] + 1 ? MIN(run + 1, SAMPLED_NEIGHBOURS) : 1;
        if (run > usual_frames || (run == usual_frames && frame->index < study->frame.index)) {
            usual = (struct time_span){frame_start_ns(frame + 1 - run), frame->end_ns};
            usual_frames = run;
        }
    }
    frame_samples_init(&study->samples, samples_recent(profile->samples),
                       (struct time_span){frame_start_ns(&study->frame), study->frame.end_ns},
                       usual, usual_frames);
}

void frame_study_init(struct frame_study *study, struct profile *profile, size_t place,
                      bool with_samples)
{
    const struct frame *frame = &profile->frames.all.items[place];
    *study = (struct frame_study){*frame, ms_of(frame->duration_ns),
                                  neighbours_median_ms(&profile->frames, place)};
    gpu_settle(&profile->gpu, frame->end_ns + NS_PER_S);
    uint64_t awaited = find_awaited_frame(&profile->gpu, frame);
    struct normal_frames normal =
        find_normal_frames(&profile->frames, place, study->usual_ms, awaited);

    frame_average_add_frame(&study->now, profile, frame);
    frame_average_divide(&study->now);
    for (size_t i = 0; i < normal.count; i++)
        frame_average_add_frame(&study->usual, profile, normal.items[i]);
    frame_average_divide(&study->usual);

    study->gpu = study_gpu(profile, frame->index, &normal);
    study->awaited = study_gpu(profile, awaited, &normal);
    uint64_t steps =
        find_longest_calls(study, &profile->cpu) + find_long_zones(study, &profile->zones);
    if (with_samples)
        study_samples(study, profile, &normal);
    budget_take_steps(&profile->budget,
                      steps + study->gpu.steps + study->awaited.steps + study->samples.steps);
}

void frame_study_finish(struct frame_study *study)
{
    frame_average_finish(&study->now);
    frame_average_finish(&study->usual);
    ARRAY_FINISH(&study->gpu.passes);
    ARRAY_FINISH(&study->awaited.passes);
    frame_samples_finish(&study->samples);
}
