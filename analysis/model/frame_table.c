#include "analysis/model/frame_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/model/percentile.h"
#include "analysis/profile.h"
#include "common/capture/hitch_rule.h"
#include "common/util/checked_alloc.h"

static bool add_thread_frame(struct profile *profile, const struct record *record)
{
    struct thread_frame_record part;
    if (!record_decode(record, thread_frame_record_code, &part))
        return false;
    struct frame_thread thread = {
        .thread = cpu_thread_index(profile, part.thread),
        .light = part.time.light,
        .running_ms = ms_of(part.time.running_ns),
        .runnable_ms = ms_of(part.time.runnable_ns),
        .working_ms = ms_of(part.working_ns),
        .draws = (uint32_t)part.stages[STAGE_DRAW].count,
        .upload_bytes = part.stages[STAGE_UPLOAD].bytes,
        .readback_bytes = part.stages[STAGE_READBACK].bytes,
    };
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        thread.stage_ms[stage] = (double)part.stages[stage].self_ns / NS_PER_MS;
    return CHECK_ALLOC(ARRAY_PUSH(&profile->frames.threads, thread));
}

/* After a frame whose record was dropped, its threads' parts still stand before the next one's. */
static void drop_earlier_parts(struct frame_table *frames)
{
    struct map last_parts = {0};
    struct frame_thread *parts = frames->threads.items;
    size_t kept = frames->settled_threads;
    for (size_t i = kept; i < frames->threads.count; i++)
        *CHECK_ALLOC(map_insert(&last_parts, parts[i].thread)) = i;
    for (size_t i = kept; i < frames->threads.count; i++) {
        if (*map_find(&last_parts, parts[i].thread) == i)
            parts[kept++] = parts[i];
    }
    frames->threads.count = kept;
    map_finish(&last_parts);
}

/* Views go through a sleep frame by frame. */
static void wake_threads(struct profile *profile)
{
    struct frame_table *frames = &profile->frames;
    for (size_t i = frames->settled_threads; i < frames->threads.count; i++) {
        uint32_t place = frames->threads.items[i].thread;
        struct cpu_thread *thread = &profile->cpu.threads.items[place];
        struct frame_sleep sleep = {place, thread->awake_until, frames->all.count};
        if (sleep.first > 0 && sleep.first < sleep.end &&
            budget_take_steps(&profile->budget, 4 * (uint64_t)(sleep.end - sleep.first)))
            CHECK_ALLOC(ARRAY_PUSH(&frames->sleeps, sleep));
        thread->awake_until = sleep.end + 1;
    }
}

static bool add_frame(struct profile *profile, const struct record *record)
{
    struct frame_table *frames = &profile->frames;
    struct frame_record frame;
    if (!record_decode(record, frame_record_code, &frame) || frame.duration_ns > frame.end_ns)
        return false;
    const struct frame *last = frames->all.count ? &frames->all.items[frames->all.count - 1] : NULL;
    if (last && (frame.index <= last->index || frame.end_ns - frame.duration_ns < last->end_ns))
        return false;

    if (frame.index != (last ? last->index + 1 : 0))
        drop_earlier_parts(frames);
    wake_threads(profile);
    zones_end_frame(profile, &frame);
    CHECK_ALLOC(ARRAY_PUSH(
        &frames->all, (struct frame){frame.index, frame.end_ns, frame.duration_ns, frame.cpu_ns,
                                     cpu_thread_index(profile, frame.thread),
                                     (uint32_t)(frames->threads.count - frames->settled_threads),
                                     frames->settled_threads}));
    frames->settled_threads = frames->threads.count;
    frames->first += frame.end_ns < profile->options.from_ns;
    frames->count += options_include(&profile->options, frame.end_ns);
    return true;
}

bool frame_table_add(struct profile *profile, const struct record *record)
{
    return record->kind == RECORD_FRAME ? add_frame(profile, record)
                                        : add_thread_frame(profile, record);
}

static int compare_index(const void *index, const void *frame)
{
    return COMPARE(*(const uint64_t *)index, ((const struct frame *)frame)->index);
}

const struct frame *frame_table_find(const struct frame_table *frames, uint64_t index)
{
    return frames->all.count ? bsearch(&index, frames->all.items, frames->all.count,
                                       sizeof(struct frame), compare_index)
                             : NULL;
}

uint32_t *frame_table_count_sleepers(const struct frame_table *frames, const bool *is_wanted)
{
    uint32_t *counts = CHECK_ALLOC(calloc(frames->all.count + 1, sizeof *counts));
    ARRAY_FOR_EACH (sleep, &frames->sleeps) {
        for (size_t i = sleep->first; is_wanted[sleep->thread] && i < sleep->end; i++)
            counts[i]++;
    }
    return counts;
}

struct frame_statistics frame_statistics_of(float *values_ms, size_t count)
{
    struct frame_statistics statistics = {0};
    if (count == 0)
        return statistics;
    for (size_t i = 0; i < count; i++)
        spread_add(&statistics.ms, values_ms[i]);

    /* By nearest rank, so each is the time of a real frame. */
    size_t middle = (count + 1) / 2 - 1, first_slowest = count - (count + 99) / 100;
    statistics.p50_ms = percentile_select(values_ms, count, middle);
    statistics.p99_ms =
        percentile_select(values_ms + middle, count - middle, (count * 99 + 99) / 100 - 1 - middle);
    percentile_select(values_ms + middle, count - middle, first_slowest - middle);

    struct spread slowest = {0};
    for (size_t i = first_slowest; i < count; i++)
        spread_add(&slowest, values_ms[i]);
    statistics.slowest_percent_ms = spread_mean(&slowest);
    return statistics;
}

double frame_measure_ms(const struct profile *profile, const struct frame *frame,
                        enum measure measure)
{
    if (frame->kind == FRAME_STARTUP && profile->frames.all.count > 1)
        return NAN;
    return ms_of(measure == MEASURE_TIME  ? frame->duration_ns
                 : measure == MEASURE_CPU ? frame->cpu_ns
                                          : gpu_frame_busy_ns(&profile->gpu, frame->index));
}

static struct frame_statistics statistics_in_range(const struct profile *profile,
                                                   enum measure measure)
{
    const struct frame_table *frames = &profile->frames;
    float *values = CHECK_ALLOC(calloc(frames->count + 1, sizeof *values));
    size_t count = 0;
    for (size_t i = frames->first; i < frames->first + frames->count; i++) {
        values[count] = frame_measure_ms(profile, &frames->all.items[i], measure);
        count += !isnan(values[count]);
    }
    struct frame_statistics statistics = frame_statistics_of(values, count);
    free(values);
    return statistics;
}

static void add_if_measured(struct spread *spread, double ms)
{
    if (!isnan(ms))
        spread_add(spread, ms);
}

static void spread_sleep(struct profile *profile, const struct frame_sleep *sleep)
{
    const struct frame_table *frames = &profile->frames;
    struct spread *app_ms = &profile->cpu.threads.items[sleep->thread].frame_ms[STAGE_APP];
    for (size_t i = MAX(sleep->first, frames->first);
         i < MIN(sleep->end, frames->first + frames->count); i++)
        add_if_measured(app_ms, frame_measure_ms(profile, &frames->all.items[i], MEASURE_TIME));
}

static void spread_frame(struct profile *profile, const struct frame *frame)
{
    struct cpu_profile *cpu = &profile->cpu;
    double sums_ms[STAGE_COUNT] = {0};
    for (size_t i = frame->first_thread; i < frame->first_thread + frame->thread_count; i++) {
        const struct frame_thread *part = &profile->frames.threads.items[i];

        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            spread_add(&cpu->threads.items[part->thread].frame_ms[stage], part->stage_ms[stage]);
            sums_ms[stage] += part->stage_ms[stage];
        }
    }
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        spread_add(&cpu->frame_ms[stage], sums_ms[stage]);
}

static void spread_stages(struct profile *profile)
{
    struct cpu_profile *cpu = &profile->cpu;
    struct frame_table *frames = &profile->frames;
    /* Which of the first frames are start-up can change until they have settled. */
    if (frames->spread_frames < HITCH_NEIGHBOURS) {
        frames->spread_frames = frames->spread_sleeps = 0;
        memset(cpu->frame_ms, 0, sizeof cpu->frame_ms);
        ARRAY_FOR_EACH (thread, &cpu->threads)
            memset(thread->frame_ms, 0, sizeof thread->frame_ms);
    }
    for (size_t i = MAX(frames->first, frames->spread_frames); i < frames->first + frames->count;
         i++) {
        if (!isnan(frame_measure_ms(profile, &frames->all.items[i], MEASURE_TIME)))
            spread_frame(profile, &frames->all.items[i]);
    }
    for (; frames->spread_sleeps < frames->sleeps.count; frames->spread_sleeps++)
        spread_sleep(profile, &frames->sleeps.items[frames->spread_sleeps]);
    if (profile->hitches.settled_frames >= HITCH_NEIGHBOURS)
        frames->spread_frames = frames->all.count;

    /* A thread that has no part in a frame made no call in it. */
    ARRAY_FOR_EACH (thread, &cpu->threads) {
        for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++)
            spread_pad(&thread->frame_ms[stage], frames->time.ms.count);
    }
}

void frame_table_advance(struct profile *profile)
{
    struct frame_table *frames = &profile->frames;
    struct window *windows = profile->cpu.windows.items;
    size_t settled = frames->settled_windows;
    size_t next = settled ? windows[settled - 1].first_frame + windows[settled - 1].frame_count
                          : frames->first;
    for (size_t place = settled; place < profile->cpu.windows.count; place++) {
        struct window *window = &windows[place];
        while (next < frames->all.count && frames->all.items[next].end_ns < window->start_ns)
            next++;
        window->first_frame = next;
        window->frame_ms = window->cpu_ms = window->gpu_ms = (struct spread){0};
        for (; next < frames->all.count && frames->all.items[next].end_ns < window->end_ns;
             next++) {
            const struct frame *frame = &frames->all.items[next];
            add_if_measured(&window->frame_ms, frame_measure_ms(profile, frame, MEASURE_TIME));
            add_if_measured(&window->cpu_ms, frame_measure_ms(profile, frame, MEASURE_CPU));
            add_if_measured(&window->gpu_ms, frame_measure_ms(profile, frame, MEASURE_GPU));
        }
        window->frame_count = next - window->first_frame;
        if (window->end_ns + SETTLING_NS <= profile->cpu.slice_start_ns &&
            next <= profile->hitches.settled_frames)
            frames->settled_windows = place + 1;
    }
}

void frame_table_update(struct profile *profile)
{
    struct frame_table *frames = &profile->frames;
    frames->time = statistics_in_range(profile, MEASURE_TIME);
    frames->cpu = statistics_in_range(profile, MEASURE_CPU);
    frames->gpu = statistics_in_range(profile, MEASURE_GPU);
    spread_stages(profile);
}

void frame_table_finish(struct frame_table *frames)
{
    ARRAY_FINISH(&frames->all);
    ARRAY_FINISH(&frames->threads);
    ARRAY_FINISH(&frames->sleeps);
}
