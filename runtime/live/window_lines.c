#include "runtime/live/window_lines.h"

#include <pthread.h>
#include <string.h>

#include "common/util/sweep.h"
#include "common/util/text.h"
#include "runtime/calls/thread_snapshot.h"
#include "runtime/live/live_stats.h"
#include "runtime/process/log.h"
#include "runtime/recorder/frames.h"
#include "runtime/recorder/sampler_host.h"

enum {
    MAX_SAMPLED_STAGES = 32,
    PENDING_SPANS = 1024
};

struct window_frames {
    uint64_t count;
    uint64_t timed_count; /* without frame 0, which holds the start-up */
    uint64_t total_ns;
    uint64_t max_ns;
    uint64_t cpu_count;
    uint64_t cpu_ns;
    uint64_t gpu_span_count;
    uint64_t gpu_ns;
};

static void add_busy(void *context, const struct interval *span);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct window_frames window;
static uint64_t gpu_covered_until_ns;
static struct interval pending_spans[PENDING_SPANS];
static struct sweep gpu_sweep = {pending_spans, PENDING_SPANS, .visit = add_busy, &window};

static void add_busy(void *context, const struct interval *span)
{
    struct window_frames *frames = context;
    frames->gpu_span_count++;
    frames->gpu_ns += sweep_cover(&gpu_covered_until_ns, span);
}

void live_line_add_frame(const struct frame_record *frame)
{
    pthread_mutex_lock(&lock);
    window.count++;
    if (frame->index > 0) {
        window.timed_count++;
        window.total_ns += frame->duration_ns;
        window.max_ns = MAX(window.max_ns, frame->duration_ns);
        if (frame->cpu_ns != NOT_MEASURED) {
            window.cpu_count++;
            window.cpu_ns += frame->cpu_ns;
        }
    }
    pthread_mutex_unlock(&lock);
}

void live_line_add_gpu(const struct gpu_spans_record *work)
{
    pthread_mutex_lock(&lock);
    for (const struct gpu_span *span = work->spans; span < work->spans + work->span_count; span++)
        sweep_add(&gpu_sweep,
                  (struct interval){span->start_ns, span->start_ns + span->duration_ns});
    pthread_mutex_unlock(&lock);
}

static double mean_ms(uint64_t ns, double divisor)
{
    return (double)ns / NS_PER_MS / divisor;
}

static void append_api_stages(struct text *line, const struct frame_stage *stages, double seconds)
{
    bool shown[STAGE_COUNT] = {[STAGE_APP] = true};
    for (;;) {
        int longest = STAGE_APP;
        for (int i = 0; i < STAGE_COUNT; i++) {
            if (!shown[i] && (stages[i].count || stages[i].self_ns) &&
                (longest == STAGE_APP || stages[i].self_ns > stages[longest].self_ns))
                longest = i;
        }
        if (longest == STAGE_APP)
            return;
        shown[longest] = true;

        const struct frame_stage *stage = &stages[longest];
        text_append(line, " | %s %.1f ms (%.0f/s)", stage_name(longest),
                    mean_ms(stage->self_ns, seconds), (double)stage->count / seconds);
        if (stage->bytes)
            text_append(line, " %.1f MB", (double)stage->bytes / 1e6 / seconds);
    }
}

/* The ticker may lose its core between reading the clock for the window and for a thread. */
static double seconds_of_thread(const struct thread *thread, double window_seconds)
{
    uint64_t wall_ns = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        wall_ns += thread->books->window_stages[stage].self_ns;
    double seconds = (double)MAX(wall_ns, 1) / NS_PER_S;
    bool lived_throughout = thread->books->saw_window_begin && !thread_has_ended(thread);
    return lived_throughout ? seconds : MAX(seconds, window_seconds);
}

static void end_thread_window(const struct thread *thread, double seconds, bool logged)
{
    const struct thread_books *books = thread->books;
    struct sampled_stage sampled[MAX_SAMPLED_STAGES];
    size_t sampled_count = sampler_host_take_stages(thread->tid, sampled, COUNT_OF(sampled));

    char stages[1800];
    struct text line = TEXT_IN(stages);
    append_api_stages(&line, books->window_stages, seconds);
    if (line.length == 0)
        return;
    if (books->window_was_light)
        text_append(&line, " | light zones: times are sampled");

    uint64_t app_ns = books->window_stages[STAGE_APP].self_ns, claimed_ns = 0;
    for (size_t i = 0; i < sampled_count; i++)
        claimed_ns += sampled[i].ns;
    for (size_t i = 0; i < sampled_count; i++) {
        uint64_t ns = books_fit(sampled[i].ns, claimed_ns, app_ns);
        text_append(&line, " | %s %.1f ms (sampled)", sampled[i].name, mean_ms(ns, seconds));
        recent_frames_add_rule_stage(sampled[i].name, ns);
    }
    if (sampled_count > 0)
        recent_frames_add_rule_stage(stage_name(STAGE_APP), subtract_or_zero(app_ns, claimed_ns));
    if (logged)
        log_line("%s per second: app %.1f ms%s", books->announced_name,
                 mean_ms(subtract_or_zero(app_ns, claimed_ns), seconds), stages);
}

static void log_frames(const struct window_frames *frames, double seconds, uint64_t end_ns)
{
    char bytes[256];
    struct text line = TEXT_IN(bytes);
    text_append(&line, "%.1f fps", (double)frames->count / seconds);
    if (frames->timed_count)
        text_append(&line, " | frame %.1f ms (max %.1f)",
                    mean_ms(frames->total_ns, (double)frames->timed_count),
                    mean_ms(frames->max_ns, 1));
    else if (frames_current() == 0)
        text_append(&line, " | nothing presented yet");
    else if (frames->count == 0)
        text_append(&line, " | no frame for %.1f s",
                    (double)subtract_or_zero(end_ns, frames_last_end_ns()) / NS_PER_S);

    if (frames->cpu_count)
        text_append(&line, " | cpu %.1f ms", mean_ms(frames->cpu_ns, (double)frames->cpu_count));
    if (frames->gpu_span_count && frames->count)
        text_append(&line, " | gpu %.1f ms", mean_ms(frames->gpu_ns, (double)frames->count));
    else if (frames->gpu_span_count)
        text_append(&line, " | gpu %.1f ms per second", mean_ms(frames->gpu_ns, seconds));
    else if (frames->count)
        text_append(&line, " | gpu not measured");
    log_line("%s", bytes);
}

void live_line_end_window(uint64_t start_ns, uint64_t end_ns, bool logged)
{
    double seconds = (double)MAX(end_ns - start_ns, 1) / NS_PER_S;
    THREAD_FOR_EACH (thread) {
        end_thread_window(thread, seconds_of_thread(thread, seconds), logged);
        memset(thread->books->window_stages, 0, sizeof thread->books->window_stages);
        thread->books->window_was_light = false;
        thread->books->saw_window_begin = true;
    }

    pthread_mutex_lock(&lock);
    sweep_flush(&gpu_sweep);
    struct window_frames frames = window;
    window = (struct window_frames){0};
    pthread_mutex_unlock(&lock);
    recent_frames_end_window(frames.count);
    if (logged)
        log_frames(&frames, seconds, end_ns);
}
