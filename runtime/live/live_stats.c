#include "runtime/live/live_stats.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "common/util/sweep.h"
#include "runtime/recorder/recorder.h"

/* One more, for the frame in progress. */
enum {
    SLOTS = RECENT_FRAMES + 1
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct recent_frame ring[SLOTS];
static uint64_t ended;
static struct recent_rule_stages rule_stages, open_rule_stages;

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

void recent_frames_add_rule_stage(const char *name, uint64_t ns)
{
    struct recent_rule_stages *stages = &open_rule_stages;
    size_t i = 0;
    while (i < stages->count &&
           strncmp(stages->items[i].name, name, sizeof stages->items[i].name - 1) != 0)
        i++;
    if (i == RECENT_RULE_STAGES)
        return;
    stages->count = MAX(stages->count, i + 1);
    snprintf(stages->items[i].name, sizeof stages->items[i].name, "%s", name);
    stages->items[i].ns += ns;
}

void recent_frames_end_window(uint64_t frame_count)
{
    if (frame_count == 0)
        return;
    for (size_t i = 0; i < open_rule_stages.count; i++)
        open_rule_stages.items[i].ns /= frame_count;
    pthread_mutex_lock(&lock);
    rule_stages = open_rule_stages;
    pthread_mutex_unlock(&lock);
    open_rule_stages = (struct recent_rule_stages){0};
}

void recent_frames_copy(struct recent *recent)
{
    pthread_mutex_lock(&lock);
    recent->count = MIN(ended, RECENT_FRAMES);
    for (size_t i = 0; i < recent->count; i++)
        recent->frames[i] = ring[(ended - recent->count + i) % SLOTS];
    recent->rule_stages = rule_stages;
    pthread_mutex_unlock(&lock);
}
