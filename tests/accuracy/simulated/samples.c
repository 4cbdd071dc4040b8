/* The sampler's part of the capture. docs/sampling.md says what it sees. */
#include "common/capture/records_wait.h"
#include "tests/accuracy/game/scenario.h"
#include "tests/accuracy/simulated/capture.h"

#define PERIOD_NS NS_PER_MS
#define TICK_NS (4 * NS_PER_MS)
#define WORKER_LOOK_NS (5 * NS_PER_MS)
#define WAIT_PIECE_NS (40 * NS_PER_MS)
#define REVIEW_NS (20 * NS_PER_MS)
#define BUSY_NS (50 * NS_PER_MS)

static struct sampled_thread {
    uint64_t busy_ns; /* from when the sampler takes it for busy */
    uint64_t unreported_ns, towards_sample_ns;
    bool is_defined;
} threads[HISTORY_MAX_THREADS];

static uint64_t running_ns(uint32_t thread, struct period period)
{
    uint64_t ns = 0;
    ARRAY_FOR_EACH (segment, &history.threads[thread].segments)
        ns += segment->state == STATE_RUNNING ? segment_overlap_ns(segment, period) : 0;
    return ns;
}

static uint64_t find_busy_ns(uint32_t thread)
{
    uint64_t total_ns = 0, time_ns = 0;
    while (time_ns < history.end_ns && total_ns < BUSY_NS) {
        time_ns += REVIEW_NS;
        uint64_t ns = running_ns(thread, (struct period){time_ns - REVIEW_NS, time_ns});
        if (ns >= REVIEW_NS / 10)
            break;
        total_ns += ns;
    }
    return time_ns;
}

void capture_begin_samples(struct synthetic *capture)
{
    synthetic_record(capture, RECORD_SAMPLER, sampler_record_code,
                     &(struct sampler_record){(uint32_t)scenario.source, PERIOD_NS});
    for (uint32_t i = 0; i < history.thread_count; i++)
        threads[i].busy_ns =
            capture_calls_api(i) || scenario.samples_all ? REVIEW_NS : find_busy_ns(i);
}

static uint32_t stack_of(struct synthetic *capture, uint32_t thread, const struct segment *segment)
{
    const char *root = "clone3@libc.so.6;start_thread@libc.so.6;run_thread";
    if (thread == 0)
        root = "_start;__libc_start_main@libc.so.6;main;game_play";
    if (history.threads[thread].is_drivers)
        root = "clone3@libc.so.6;start_thread@libc.so.6;util_queue_thread_func@libgallium.so";
    const char *callers = string_set_get(&history.callers, segment->callers);
    char path[1024];
    if (segment->call)
        snprintf(path, sizeof path, "%s%s;%s@libdrawprof.so;%s", root, callers,
                 capture_call_name(segment->call), segment->stack);
    else
        snprintf(path, sizeof path, "%s%s;%s", root, callers, segment->stack);
    return synthetic_stack(capture, path);
}

static void add_sample(struct synthetic *capture, uint32_t thread, const struct segment *segment,
                       uint64_t time_ns, uint64_t weight_ns)
{
    uint32_t stack = stack_of(capture, thread, segment);
    struct sample_call end = capture->stacks.ends.items[stack - 1];
    struct samples_record *batch = &capture->stacks.batch;
    batch->samples[batch->count++] = (struct sample){
        thread + 1,
        (uint32_t)(weight_ns / NS_PER_US),
        time_ns / NS_PER_US,
        capture_frame_at(time_ns),
        end.caller,
        end.location,
        segment->state == STATE_RUNNING ? SAMPLE_RUNNING : SAMPLE_BLOCKED,
        (uint8_t)capture_call_stage(segment->call),
    };
    if (batch->count == SAMPLE_BATCH_SIZE)
        synthetic_samples_flush(capture);
}

/* One sample for each period of the thread's own time. A timer notices that only at a tick. */
static void sample_running(struct synthetic *capture, uint32_t thread,
                           const struct segment *segment, struct period part)
{
    uint64_t *towards_ns = &threads[thread].towards_sample_ns;
    uint64_t time_ns = part.from_ns;
    for (;;) {
        uint64_t next_ns = time_ns + subtract_or_zero(PERIOD_NS, *towards_ns);
        if (scenario.source == SOURCE_TIMER)
            next_ns += TICK_NS - next_ns % TICK_NS;
        if (next_ns > part.to_ns)
            break;
        add_sample(capture, thread, segment, next_ns, *towards_ns + next_ns - time_ns);
        *towards_ns = 0;
        time_ns = next_ns;
    }
    *towards_ns += part.to_ns - time_ns;
}

/* A wait is seen only by the looks that fall into it, and each counts since the look before. */
static void sample_blocked(struct synthetic *capture, uint32_t thread,
                           const struct segment *segment, struct period part)
{
    uint64_t look_ns = capture_calls_api(thread) ? PERIOD_NS : WORKER_LOOK_NS;
    uint64_t last_ns = part.to_ns - part.to_ns % look_ns;
    for (uint64_t time_ns = part.from_ns - part.from_ns % look_ns; time_ns < last_ns;) {
        if (segment->lock_owner)
            synthetic_record(capture, RECORD_MUTEX_WAIT, mutex_wait_record_code,
                             &(struct mutex_wait_record){(time_ns + look_ns) / NS_PER_US,
                                                         capture_tid(thread),
                                                         capture_tid(segment->lock_owner - 1)});
        uint64_t weight_ns = MIN(last_ns - time_ns, WAIT_PIECE_NS);
        time_ns += weight_ns;
        add_sample(capture, thread, segment, time_ns, weight_ns);
    }
}

static struct period part_of(const struct segment *segment, struct period period)
{
    return (struct period){MAX(segment->start_ns, period.from_ns),
                           MIN(segment->end_ns, period.to_ns)};
}

static void write_switches(struct synthetic *capture, uint32_t thread, struct period period)
{
    static const enum core_state states[] = {
        [STATE_RUNNING] = CORE_RUNNING,
        [STATE_BLOCKED] = CORE_BLOCKED,
        [STATE_WOKEN] = CORE_BLOCKED,
        [STATE_PREEMPTED] = CORE_PREEMPTED,
    };
    struct switches_record batch = {capture_tid(thread), period.from_ns / NS_PER_US};
    ARRAY_FOR_EACH (segment, &history.threads[thread].segments) {
        if (!segment_overlap_ns(segment, period))
            continue;
        struct period part = part_of(segment, period);
        enum core_state state = states[segment->state];
        if (!batch.count || batch.intervals[batch.count - 1].state != state) {
            if (batch.count == WAIT_BATCH_SIZE) {
                synthetic_record(capture, RECORD_SWITCHES, switches_record_code, &batch);
                batch = (struct switches_record){batch.tid, part.from_ns / NS_PER_US};
            }
            batch.intervals[batch.count++] = (struct core_interval){state};
        }
        batch.intervals[batch.count - 1].duration_us +=
            (uint32_t)(part.to_ns / NS_PER_US - part.from_ns / NS_PER_US);
    }
    if (batch.count)
        synthetic_record(capture, RECORD_SWITCHES, switches_record_code, &batch);
}

static void sample_thread(struct synthetic *capture, uint32_t thread, struct period period)
{
    if (!threads[thread].is_defined)
        synthetic_record(capture, RECORD_SAMPLED_THREAD, sampled_thread_record_code,
                         &(struct sampled_thread_record){thread + 1, capture_tid(thread),
                                                         history.threads[thread].name,
                                                         capture_calls_api(thread)});
    threads[thread].is_defined = true;
    ARRAY_FOR_EACH (segment, &history.threads[thread].segments) {
        if (!segment_overlap_ns(segment, period))
            continue;
        if (segment->state == STATE_RUNNING)
            sample_running(capture, thread, segment, part_of(segment, period));
        else if (segment->state == STATE_BLOCKED)
            sample_blocked(capture, thread, segment, part_of(segment, period));
    }
    if (scenario.source == SOURCE_PERF)
        write_switches(capture, thread, period);
}

static void report_unsampled(struct synthetic *capture, uint32_t thread, struct period period)
{
    threads[thread].unreported_ns += running_ns(thread, period);
    bool is_due = period.to_ns % NS_PER_S == 0 || period.to_ns == history.end_ns;
    if (!is_due || period.to_ns <= threads[thread].busy_ns)
        return;
    if (scenario.source == SOURCE_NONE && threads[thread].unreported_ns < 50 * NS_PER_MS) {
        threads[thread].unreported_ns = 0;
        return;
    }
    synthetic_record(capture, RECORD_UNSAMPLED_THREAD, unsampled_thread_record_code,
                     &(struct unsampled_thread_record){
                         period.to_ns, capture_tid(thread), history.threads[thread].name,
                         UNSAMPLED_NEEDS_SIGNAL, threads[thread].unreported_ns});
    threads[thread].unreported_ns = 0;
}

void capture_write_samples(struct synthetic *capture, struct period period)
{
    for (uint32_t i = 0; i < history.thread_count; i++) {
        bool gets_timer =
            capture_calls_api(i) || (scenario.samples_all && !history.threads[i].is_drivers);
        if (scenario.source != SOURCE_PERF && !gets_timer)
            report_unsampled(capture, i, period);
        else if (scenario.source != SOURCE_NONE && period.to_ns > threads[i].busy_ns)
            sample_thread(capture, i,
                          (struct period){MAX(period.from_ns, threads[i].busy_ns), period.to_ns});
    }
    synthetic_samples_flush(capture);
}
