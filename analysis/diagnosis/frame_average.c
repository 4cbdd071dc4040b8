#include "analysis/diagnosis/frame_average.h"

#include "common/util/checked_alloc.h"

static struct thread_average *find_or_add_thread(struct frame_average *average, uint32_t thread)
{
    return FIND_OR_ADD(&average->threads_by_index, thread, &average->threads,
                       (struct thread_average){thread});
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

/* A frame without spans submitted nothing, unless they were dropped, have yet to come, or came in a
 * gap. */
static uint64_t gpu_busy_ns(const struct model *model, const struct frame *frame)
{
    uint64_t busy_ns = gpu_frame_busy_ns(model->gpu, frame->index);
    bool was_idle = busy_ns == NOT_MEASURED && frame->index < model->gpu->latest_frame &&
                    !model->run->drops[DROP_GPU_SPANS] && !model->run->drops[DROP_RECORDS];
    if (was_idle && time_range_overlap_ns(&model->outline->gaps.time, frame->end_ns,
                                          frame->end_ns + SETTLING_NS))
        was_idle = gpu_frame_find(model->gpu, frame->index + 1);
    return was_idle ? 0 : busy_ns;
}

void frame_average_add_frame(struct frame_average *average, const struct model *model,
                             const struct frame *frame)
{
    average->count++;
    average->ms += ms_of(frame->duration_ns);
    const struct outline_frame *shown =
        &model->outline->frames.items[frame - model->frames->all.items];
    average->draws += shown->draws;
    average->upload_bytes += (double)shown->upload_bytes;
    average->readback_bytes += (double)shown->readback_bytes;
    average->work_is_estimated |= shown->work_is_estimated;
    uint64_t busy_ns = gpu_busy_ns(model, frame);
    if (busy_ns != NOT_MEASURED) {
        average->gpu_count++;
        average->gpu_ms += ms_of(busy_ns);
    }

    for (size_t i = 0; i < frame->thread_count; i++) {
        const struct frame_thread *part = &model->frames->threads.items[frame->first_thread + i];
        struct thread_average wide = {.light = part->light,
                                      .running_ms = part->running_ms,
                                      .runnable_ms = part->runnable_ms,
                                      .working_ms = part->working_ms,
                                      .draws = part->draws,
                                      .upload_bytes = (double)part->upload_bytes,
                                      .readback_bytes = (double)part->readback_bytes};
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            wide.stage_ms[stage] = part->stage_ms[stage];
        add_thread(find_or_add_thread(average, part->thread), &wide, 1);
    }
}

void frame_average_add(struct frame_average *average, const struct frame_average *part)
{
    average->count += part->count;
    average->gpu_count += part->gpu_count;
    average->ms += part->ms;
    average->gpu_ms += part->gpu_ms;
    average->draws += part->draws;
    average->upload_bytes += part->upload_bytes;
    average->readback_bytes += part->readback_bytes;
    average->work_is_estimated |= part->work_is_estimated;
    ARRAY_FOR_EACH (thread, &part->threads)
        add_thread(find_or_add_thread(average, thread->thread), thread, 1);
}

void frame_average_divide(struct frame_average *average)
{
    double weight = 1 / (double)MAX(average->count, 1);
    average->ms *= weight;
    average->draws *= weight;
    average->upload_bytes *= weight;
    average->readback_bytes *= weight;
    average->gpu_ms = average->gpu_count ? average->gpu_ms / (double)average->gpu_count : NAN;
    ARRAY_FOR_EACH (thread, &average->threads) {
        struct thread_average mean = {thread->thread};
        add_thread(&mean, thread, weight);
        double app_ms = average->ms;
        for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++)
            app_ms -= mean.stage_ms[stage];
        mean.stage_ms[STAGE_APP] = fmax(app_ms, 0);
        *thread = mean;
    }
}

void frame_average_finish(struct frame_average *average)
{
    ARRAY_FINISH(&average->threads);
    map_finish(&average->threads_by_index);
    *average = (struct frame_average){0};
}

struct thread_average frame_average_thread(const struct frame_average *average, uint32_t thread)
{
    const uint64_t *index = map_find(&average->threads_by_index, thread);
    return index ? average->threads.items[*index - 1]
                 : (struct thread_average){thread, .stage_ms[STAGE_APP] = average->ms};
}

struct thread_average frame_average_total(const struct frame_average *average)
{
    struct thread_average total = {0};
    ARRAY_FOR_EACH (thread, &average->threads)
        add_thread(&total, thread, 1);
    return total;
}
