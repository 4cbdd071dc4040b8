#include "core/recent_frames.h"

#include <pthread.h>

#include "core/recorder.h"
#include "util/sweep.h"

/* One more, for the frame in progress. */
enum {
    SLOTS = RECENT_FRAMES + 1
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct recent_frame ring[SLOTS] = {{.gpu_ns = NOT_MEASURED}};
static uint64_t ended;

void recent_frames_add_thread(uint64_t index, const struct thread_frame_record *thread)
{
    if (!recorder_settings()->hud)
        return;
    pthread_mutex_lock(&lock);
    struct recent_frame *frame = &ring[index % SLOTS];
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++)
        frame->stage_ns[stage] += thread->stages[stage].self_ns;
    if (thread->working_ns >= frame->longest_working_ns) {
        frame->longest_working_ns = thread->working_ns;
        frame->stage_ns[STAGE_APP] = thread->stages[STAGE_APP].self_ns;
    }
    frame->light |= thread->time.light;
    pthread_mutex_unlock(&lock);
}

void recent_frames_add_gpu(const struct gpu_spans_record *work)
{
    if (!recorder_settings()->hud)
        return;
    pthread_mutex_lock(&lock);
    struct recent_frame *frame = &ring[work->frame % SLOTS];
    for (uint32_t i = 0; i < work->span_count && frame->index == work->frame; i++) {
        struct interval span = {work->spans[i].start_ns,
                                work->spans[i].start_ns + work->spans[i].duration_ns};
        frame->gpu_ns = (frame->gpu_ns == NOT_MEASURED ? 0 : frame->gpu_ns) +
                        sweep_cover(&frame->gpu_covered_until_ns, &span);
    }
    pthread_mutex_unlock(&lock);
}

void recent_frames_end(const struct frame_record *frame)
{
    if (!recorder_settings()->hud)
        return;
    pthread_mutex_lock(&lock);
    ring[frame->index % SLOTS].duration_ns = frame->duration_ns;
    ring[frame->index % SLOTS].cpu_ns = frame->cpu_ns;
    ended = frame->index + 1;
    ring[ended % SLOTS] = (struct recent_frame){.index = ended, .gpu_ns = NOT_MEASURED};
    pthread_mutex_unlock(&lock);
}

size_t recent_frames_copy(struct recent_frame frames[RECENT_FRAMES])
{
    pthread_mutex_lock(&lock);
    size_t count = MIN(ended, RECENT_FRAMES);
    for (size_t i = 0; i < count; i++)
        frames[i] = ring[(ended - count + i) % SLOTS];
    pthread_mutex_unlock(&lock);
    return count;
}
