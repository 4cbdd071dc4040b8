#include "analysis/outline/long_frames.h"

#include "common/capture/records_gpu.h"
#include "common/capture/records_run.h"
#include "common/util/checked_alloc.h"
#include "common/util/search.h"

/* Shares of a frame. */
#define QUIET 0.2f
#define MOST 0.5f

#define MAX_SLOWDOWN 4.0f
#define RECENT_MS 500.0f

/* The sampler cuts a longer wait of a thread that calls the API into pieces of 40 ms. */
#define POLLING_SLEEP_US 30000

enum {
    LATEST_FRAMES = 48 /* that a late record is looked for in */
};

static float ms_from(uint64_t ns)
{
    return ns == NOT_MEASURED ? 0 : (float)ns / NS_PER_MS;
}

/* A stretch of time, of which `share` was spent in one way. */
struct timed_part {
    enum long_frame_time time;
    uint64_t start_ns, end_ns;
    float share;
    uint64_t since_ns; /* if not 0, it counts for no frame that began much later */
};

static inline void add_overlap(struct long_frame *frame, uint64_t end_ns,
                               const struct timed_part *part)
{
    uint64_t ns = subtract_or_zero(MIN(end_ns, part->end_ns), MAX(frame->start_ns, part->start_ns));
    if (ns && (!part->since_ns || part->since_ns + 2 * LONG_FRAME_NS >= frame->start_ns))
        frame->ms[part->time] += part->share * ms_from(ns);
}

static void add_to_ended(struct long_frames *frames, struct timed_part part)
{
    size_t oldest = (size_t)subtract_or_zero(frames->all.count, LATEST_FRAMES);
    for (size_t i = frames->all.count;
         i > oldest && frames->all.items[i - 1].end_ns > part.start_ns; i--)
        add_overlap(&frames->all.items[i - 1], frames->all.items[i - 1].end_ns, &part);
}

/* Nearly every sample and span begins after the last long frame. */
ALWAYS_INLINE void add_part(struct long_frames *frames, struct timed_part part)
{
    add_overlap(&frames->open, UINT64_MAX, &part);
    if (frames->all.count && frames->all.items[frames->all.count - 1].end_ns > part.start_ns)
        add_to_ended(frames, part);
}

static void add_sample(struct long_frames *frames, const struct sample *sample)
{
    struct watched_thread *thread = &frames->threads[sample->thread % WATCHED_THREADS];
    if (thread->id != sample->thread)
        *thread = (struct watched_thread){sample->thread};
    frames->has_samples_of_api_threads |= thread->calls_api;
    struct timed_part part = {TIME_COUNT,
                              subtract_or_zero(sample->time_us, sample->weight_us) * NS_PER_US,
                              sample->time_us * NS_PER_US, 1};
    bool is_blocked = sample->state == SAMPLE_BLOCKED;
    enum wait_kind wait = is_blocked && sample->stage == STAGE_APP
                              ? stack_waits_of(&frames->waits, sample)
                              : WAIT_UNKNOWN;

    /* Some threads spend their lives in a read. Only a wait that began with the frame holds it. */
    bool is_held_up = wait == WAIT_LOCK || wait == WAIT_FILE;
    if (is_held_up && !thread->is_held_up)
        thread->held_up_since_ns = part.start_ns + 1;
    thread->is_held_up = is_held_up;

    if (is_held_up) {
        part.time = TIME_HELD_UP;
        part.since_ns = thread->held_up_since_ns;
    } else if (!is_blocked) {
        part.time = thread->calls_api ? TIME_API_THREADS_SAMPLED : TIME_OTHERS_RUNNING;
    } else if (thread->calls_api &&
               (wait == WAIT_EVENT ||
                (wait == WAIT_SLEEP && sample->weight_us < POLLING_SLEEP_US))) {
        part.time = wait == WAIT_EVENT ? TIME_FOR_EVENTS : TIME_IN_SHORT_SLEEPS;
    } else if (thread->calls_api && sample->stage != STAGE_APP) {
        part.time = TIME_BLOCKED_IN_CALLS;
    }
    if (part.time != TIME_COUNT)
        add_part(frames, part);
}

static void add_unsampled(struct long_frames *frames, const struct unsampled_thread_record *thread)
{
    uint64_t span_ns = MAX(thread->running_ns, UNSAMPLED_REPORT_NS);
    add_part(frames,
             (struct timed_part){TIME_OTHERS_RUNNING, subtract_or_zero(thread->time_ns, span_ns),
                                 thread->time_ns, (float)thread->running_ns / (float)span_ns});
}

void long_frames_add(struct long_frames *frames, const struct record *record)
{
    union {
        struct samples_record batch;
        struct gpu_spans_record work;
        struct sampled_thread_record thread;
        struct unsampled_thread_record unsampled;
        struct process_stop_record stop;
    } as;

    if (record->kind == RECORD_SAMPLES && record_decode(record, samples_record_code, &as)) {
        frames->has_samples = true;
        for (uint32_t i = 0; i < as.batch.count; i++)
            add_sample(frames, &as.batch.samples[i]);
    } else if (record->kind == RECORD_GPU_SPANS &&
               record_decode(record, gpu_spans_record_code, &as)) {
        for (const struct gpu_span *span = as.work.spans; span < as.work.spans + as.work.span_count;
             span++)
            add_part(frames, (struct timed_part){TIME_GPU_BUSY, span->start_ns,
                                                 span->start_ns + span->duration_ns, 1});
    } else if (record->kind == RECORD_SAMPLED_THREAD &&
               record_decode(record, sampled_thread_record_code, &as)) {
        frames->threads[as.thread.id % WATCHED_THREADS] =
            (struct watched_thread){as.thread.id, as.thread.calls_api};
    } else if (record->kind == RECORD_UNSAMPLED_THREAD &&
               record_decode(record, unsampled_thread_record_code, &as)) {
        add_unsampled(frames, &as.unsampled);
    } else if (record->kind == RECORD_PROCESS_STOP &&
               record_decode(record, process_stop_record_code, &as)) {
        add_part(frames, (struct timed_part){TIME_STOPPED, as.stop.start_ns,
                                             as.stop.start_ns + as.stop.duration_ns, 1});
    } else {
        stack_waits_add(&frames->waits, record);
    }
}

static void raise_to(float *ms, float least_ms)
{
    *ms = MAX(*ms, least_ms);
}

void long_frames_add_thread(struct long_frames *frames, const struct thread_frame_record *part)
{
    uint64_t other_calls_ns = 0;
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++)
        other_calls_ns += stage == STAGE_PRESENT ? 0 : part->stages[stage].self_ns;
    float *ms = frames->open.ms;
    float present_ms = ms_from(part->stages[STAGE_PRESENT].self_ns);
    raise_to(&ms[TIME_IN_PRESENT], present_ms);
    raise_to(&ms[TIME_IN_OTHER_CALLS], ms_from(other_calls_ns));
    raise_to(&ms[TIME_IN_GPU_WAITS], present_ms + ms_from(part->stages[STAGE_WAIT].self_ns));

    /* Without a running time, nothing shows that the thread rested. */
    float running_ms =
        ms_from(part->time.running_ns == NOT_MEASURED ? part->time.wall_ns : part->time.running_ns);
    float runnable_ms = ms_from(part->time.runnable_ns);
    ms[TIME_API_THREADS_RUNNING] += running_ms;
    raise_to(&ms[TIME_FOR_A_CORE], runnable_ms);

    float kept = RECENT_MS / (RECENT_MS + running_ms);
    frames->recent_running_ms = kept * frames->recent_running_ms + running_ms;
    frames->recent_runnable_ms = kept * frames->recent_runnable_ms + runnable_ms;
}

void long_frames_end_frame(struct long_frames *frames, const struct frame_record *frame)
{
    float slowdown =
        MIN(1 + frames->recent_runnable_ms / MAX(frames->recent_running_ms, 1), MAX_SLOWDOWN);
    struct long_frame *open = &frames->open;
    open->start_ns = frame->end_ns - frame->duration_ns;
    open->end_ns = frame->end_ns;
    open->slowdown = slowdown;
    if (frame->duration_ns >= LONG_FRAME_NS)
        CHECK_ALLOC(ARRAY_PUSH(&frames->all, *open));
    open->index++;
    long_frames_restart(frames, frame->end_ns);
}

void long_frames_restart(struct long_frames *frames, uint64_t time_ns)
{
    frames->open = (struct long_frame){frames->open.index, time_ns, time_ns,
                                       .slowdown = frames->open.slowdown};
}

void long_frames_finish(struct long_frames *frames)
{
    ARRAY_FINISH(&frames->all);
    stack_waits_finish(&frames->waits);
}

const struct long_frame *long_frames_find(const struct long_frames *frames, size_t index)
{
    size_t count = SEARCH_COUNT_UP_TO(&frames->all, index);
    const struct long_frame *last = count ? &frames->all.items[count - 1] : NULL;
    return last && last->index == index ? last : NULL;
}

static float share_of(const struct long_frame *frame, enum long_frame_time time)
{
    return frame->ms[time] / MAX(ms_from(long_frame_ns(frame)), 1);
}

static float api_threads_share(const struct long_frame *frame)
{
    return MAX(share_of(frame, TIME_API_THREADS_RUNNING),
               share_of(frame, TIME_API_THREADS_SAMPLED));
}

/* The other threads are taken to wait for a core as much as those that call the API. */
static float others_share(const struct long_frame *frame)
{
    return share_of(frame, TIME_OTHERS_RUNNING) * frame->slowdown;
}

bool long_frame_is_quiet(const struct long_frame *frame)
{
    return api_threads_share(frame) < QUIET && others_share(frame) < QUIET &&
           share_of(frame, TIME_FOR_A_CORE) < MOST;
}

bool long_frame_waits_in_app(const struct long_frame *frame)
{
    return api_threads_share(frame) < QUIET && share_of(frame, TIME_IN_OTHER_CALLS) < MOST &&
           share_of(frame, TIME_IN_PRESENT) < MOST;
}

bool long_frame_awaits_events(const struct long_frame *frame)
{
    return share_of(frame, TIME_FOR_EVENTS) >= MOST && long_frame_waits_in_app(frame);
}

enum frame_activity long_frame_activity(const struct long_frame *frame)
{
    if (share_of(frame, TIME_STOPPED) >= MOST)
        return ACTIVITY_STOPPED;
    if (MIN(share_of(frame, TIME_GPU_BUSY), share_of(frame, TIME_IN_GPU_WAITS)) >= MOST)
        return ACTIVITY_GPU;
    bool is_quiet = long_frame_is_quiet(frame);
    if (is_quiet && share_of(frame, TIME_IN_PRESENT) >= MOST)
        return ACTIVITY_PRESENT;
    if (share_of(frame, TIME_HELD_UP) >= MOST || share_of(frame, TIME_IN_OTHER_CALLS) >= MOST ||
        share_of(frame, TIME_BLOCKED_IN_CALLS) >= MOST)
        return is_quiet ? ACTIVITY_HELD_UP : ACTIVITY_WORK;
    if (share_of(frame, TIME_FOR_EVENTS) + share_of(frame, TIME_IN_SHORT_SLEEPS) >= MOST &&
        api_threads_share(frame) < MOST && others_share(frame) < MOST)
        return ACTIVITY_INPUT;
    return is_quiet ? ACTIVITY_IDLE : ACTIVITY_WORK;
}
