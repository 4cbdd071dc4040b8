#include "analysis/diagnosis/frame_average.h"

#include <math.h>

#include "analysis/profile.h"
#include "common/util/checked_alloc.h"

static struct thread_average *find_or_add_thread(struct frame_average *mix, uint32_t thread)
{
    size_t place =
        INDEX_OF(&mix->places_by_thread, thread, &mix->threads, (struct thread_average){thread});
    return &mix->threads.items[place];
}

static void add_thread(struct thread_average *sum, const struct thread_average *part, double weight)
{
    sum->light |= part->light;
    sum->running_ms += weight * part->running_ms;
    sum->runnable_ms += weight * part->runnable_ms;
    sum->working_ms += weight * part->working_ms;
    sum->draws += weight * part->draws;
    sum->upload_bytes += weight * part->upload_bytes;
    sum->readback_bytes += weight * part->readback_bytes;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        sum->stage_ms[stage] += weight * part->stage_ms[stage];
}

/* A frame without spans submitted nothing, unless they were dropped or have yet to come. */
static uint64_t gpu_busy_ns(const struct profile *profile, const struct frame *frame)
{
    uint64_t busy_ns = gpu_frame_busy_ns(&profile->gpu, frame->index);
    bool was_idle = busy_ns == NOT_MEASURED && frame->index < profile->gpu.latest_frame &&
                    !profile->run.drops[DROP_GPU_SPANS] && !profile->run.drops[DROP_RECORDS];
    return was_idle ? 0 : busy_ns;
}

void frame_average_add_frame(struct frame_average *mix, const struct profile *profile,
                             const struct frame *frame)
{
    mix->count++;
    mix->ms += ms_of(frame->duration_ns);
    uint64_t busy_ns = gpu_busy_ns(profile, frame);
    if (busy_ns != NOT_MEASURED) {
        mix->gpu_count++;
        mix->gpu_ms += ms_of(busy_ns);
    }

    for (size_t i = 0; i < frame->thread_count; i++) {
        const struct frame_thread *part = &profile->frames.threads.items[frame->first_thread + i];
        struct thread_average wide = {.light = part->light,
                                      .running_ms = part->running_ms,
                                      .runnable_ms = part->runnable_ms,
                                      .working_ms = part->working_ms,
                                      .draws = part->draws,
                                      .upload_bytes = (double)part->upload_bytes,
                                      .readback_bytes = (double)part->readback_bytes};
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            wide.stage_ms[stage] = part->stage_ms[stage];
        add_thread(find_or_add_thread(mix, part->thread), &wide, 1);
    }
}

void frame_average_add(struct frame_average *mix, const struct frame_average *part)
{
    mix->count += part->count;
    mix->gpu_count += part->gpu_count;
    mix->ms += part->ms;
    mix->gpu_ms += part->gpu_ms;
    ARRAY_FOR_EACH (thread, &part->threads)
        add_thread(find_or_add_thread(mix, thread->thread), thread, 1);
}

void frame_average_divide(struct frame_average *mix)
{
    double weight = 1 / (double)MAX(mix->count, 1);
    mix->ms *= weight;
    mix->gpu_ms = mix->gpu_count ? mix->gpu_ms / (double)mix->gpu_count : NAN;
    ARRAY_FOR_EACH (thread, &mix->threads) {
        struct thread_average mean = {thread->thread};
        add_thread(&mean, thread, weight);
        double app_ms = mix->ms;
        for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++)
            app_ms -= mean.stage_ms[stage];
        mean.stage_ms[STAGE_APP] = fmax(app_ms, 0);
        *thread = mean;
    }
}

void frame_average_finish(struct frame_average *mix)
{
    ARRAY_FINISH(&mix->threads);
    map_finish(&mix->places_by_thread);
    *mix = (struct frame_average){0};
}

struct thread_average frame_average_thread(const struct frame_average *mix, uint32_t thread)
{
    const uint64_t *place = map_find(&mix->places_by_thread, thread);
    return place ? mix->threads.items[*place - 1]
                 : (struct thread_average){thread, .stage_ms[STAGE_APP] = mix->ms};
}

struct thread_average frame_average_total(const struct frame_average *mix)
{
    struct thread_average total = {0};
    ARRAY_FOR_EACH (thread, &mix->threads)
        add_thread(&total, thread, 1);
    return total;
}
