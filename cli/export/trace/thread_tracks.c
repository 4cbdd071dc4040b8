#include "cli/export/trace/thread_tracks.h"

#include "cli/ui/messages.h"
#include "common/stacks/tree_text.h"
#include "common/util/checked_alloc.h"

enum {
    SAMPLED_SLACK_NS = 2000000,
    WAIT_NAME_DEPTH = 3,

    /* The longer of these lets the counts in a flame graph be read as milliseconds. */
    MIN_SAMPLE_US = 50,
    MAX_SAMPLE_US = 1000,

    /* A few bytes of a made-up capture may claim an hour of running. Real ones need under 5. */
    SAMPLES_PER_BYTE = 16,
    FREE_SAMPLES = 100000,
};

static bool is_taken(const struct thread_tracks *threads, const struct listed_thread *thread)
{
    return tree_filter_takes_thread(threads->filter,
                                    &(struct tree_thread){thread->tid, thread->name});
}

void thread_tracks_check_filter(const struct thread_tracks *threads)
{
    char bytes[1024];
    struct text names = TEXT_IN(bytes);
    ARRAY_FOR_EACH (thread, &threads->list.threads) {
        if (is_taken(threads, thread))
            return;
        text_append(&names, "%s'%s'", names.length ? ", " : "", thread->name);
    }
    if (threads->filter->thread && !threads->list.is_partial)
        fail("no thread matches '%s'; there are %s", threads->filter->thread,
             names.length ? bytes : "none");
}

static void add_missing_tracks(struct thread_tracks *threads)
{
    while (threads->tracks.count < threads->list.threads.count) {
        const struct listed_thread *thread = &threads->list.threads.items[threads->tracks.count];
        struct thread_track track = {is_taken(threads, thread)};
        if (track.is_taken)
            track.track = trace_writer_thread(threads->writer, thread->name, thread->tid);
        CHECK_ALLOC(ARRAY_PUSH(&threads->tracks, track));
    }
}

void thread_tracks_start(struct thread_tracks *threads)
{
    threads->sample_us = MAX_SAMPLE_US;
    add_missing_tracks(threads);
}

/* For an index in the list. NULL if the filter leaves that thread out. */
static struct thread_track *track_of(struct thread_tracks *threads, size_t index)
{
    add_missing_tracks(threads);
    return threads->tracks.items[index].is_taken ? &threads->tracks.items[index] : NULL;
}

static void add_slice(struct thread_tracks *threads, size_t index, struct trace_slice slice)
{
    const struct thread_track *thread = track_of(threads, index);
    if (!thread)
        return;
    slice.track = thread->track;
    slice.slack_ns = slice.sampled ? SAMPLED_SLACK_NS : TRACE_EXACT_SLACK_NS;
    if (trace_slice_cut(&slice, threads->profile->options.from_ns, threads->profile->options.to_ns))
        trace_writer_slice(threads->writer, slice);
}

static void add_new_slow_calls(struct thread_tracks *threads)
{
    const struct cpu_profile *cpu = &threads->profile->cpu;
    while (threads->slow_calls_seen < cpu->slow_calls.count) {
        const struct slow_call_record *call = &cpu->slow_calls.items[threads->slow_calls_seen++];
        const struct cpu_command *command = &cpu->commands.items[call->command];
        add_slice(threads, thread_list_of_caller(&threads->list, threads->profile, call->thread),
                  (struct trace_slice){.name = command->name,
                                       .category = stage_name(command->stage),
                                       .start_ns = call->start_ns,
                                       .end_ns = call->start_ns + call->duration_ns,
                                       .frame = call->frame,
                                       .sampled = call->sampled});
    }
}

static void add_new_zones(struct thread_tracks *threads)
{
    const struct zone_profile *zones = &threads->profile->zones;
    while (threads->zones_seen < zones->long_zones.count) {
        const struct long_zone *run = &zones->long_zones.items[threads->zones_seen++];
        add_slice(threads, thread_list_of_caller(&threads->list, threads->profile, run->thread),
                  (struct trace_slice){.name = zones->nodes.items[run->node].name,
                                       .category = "zone",
                                       .start_ns = run->start_ns,
                                       .end_ns = run->start_ns + run->duration_ns,
                                       .frame = run->frame});
    }
}

static const char *wait_name(struct thread_tracks *threads, uint32_t node)
{
    const char **name = CHECK_ALLOC(ARRAY_AT(&threads->wait_names, node));
    if (*name)
        return *name;
    const struct call_tree *tree = samples_tree(threads->profile->samples);
    char bytes[512];
    struct text text = TEXT_IN(bytes);
    text_append(&text, "blocked");
    if (tree->nodes.items[node].parent) {
        text_append(&text, " in ");
        tree_text_append_stack(&text, tree, tree_text_wait_entry(tree, node), WAIT_NAME_DEPTH);
    }
    *name = keep_string(&threads->names, bytes);
    return *name;
}

/* A thread's calls fill its own track, so its states then need a second one. */
static uint32_t track_for_states(struct thread_tracks *threads, size_t index)
{
    const struct listed_thread *thread = &threads->list.threads.items[index];
    uint32_t own = threads->tracks.items[index].track;
    if (!thread->calls_api)
        return own;
    char bytes[CAPTURE_MAX_STRING_SIZE];
    struct text name = TEXT_IN(bytes);
    text_append(&name, "%s: state", thread->name);
    return trace_writer_track_beside(threads->writer, bytes, own);
}

static void add_state(struct thread_tracks *threads, size_t index,
                      const struct recent_sample *sample)
{
    /* A format without samples is a bulky one, so it gets states only where it has nothing else. */
    if (threads->list.threads.items[index].calls_api &&
        !trace_writer_takes_samples(threads->writer))
        return;
    struct state_track *states = &threads->tracks.items[index].states;
    if (!states->slices.writer)
        states->slices = (struct state_slices){threads->writer, track_for_states(threads, index)};
    const char *wait = sample->blocked ? wait_name(threads, sample->node) : NULL;
    state_track_add(states,
                    (struct thread_state){recent_sample_start_us(sample), sample->time_us, wait});
}

/* The capture's samples differ in weight. The trace gets one for each `sample_us` that they fill.
 */
static void add_even_samples(struct thread_tracks *threads, struct thread_track *thread,
                             const struct recent_sample *sample)
{
    uint64_t period_us = threads->sample_us;
    uint64_t count = (thread->unspent_us + sample->weight_us) / period_us;
    thread->unspent_us = (thread->unspent_us + sample->weight_us) % period_us;
    uint64_t allowed = FREE_SAMPLES + SAMPLES_PER_BYTE * threads->profile->budget.file_bytes;
    if (threads->samples_written + count > allowed) {
        threads->samples_left_out += count;
        return;
    }
    threads->samples_written += count;

    /* At multiples of the period, they take half the room. */
    uint64_t last_us = sample->time_us / period_us * period_us;
    for (uint64_t i = count; i-- > 0;) {
        uint64_t time_us =
            MAX(subtract_or_zero(last_us, i * period_us), recent_sample_start_us(sample));
        trace_writer_sample(threads->writer, thread->track, time_us * NS_PER_US, sample->node);
    }
}

/* The profile has cut them to the range, and put time in the kernel under its stack. */
static void add_new_samples(struct thread_tracks *threads)
{
    const struct recent_samples *recent = samples_recent(threads->profile->samples);
    uint64_t number = MAX(threads->samples_seen, recent_samples_oldest(recent));
    for (; number < recent->count; number++) {
        const struct recent_sample *sample = recent_samples_get(recent, number);
        const struct tree_node *node = &recent->tree->nodes.items[sample->node];
        size_t index = thread_list_of_sampled(&threads->list, threads->profile, node->thread);
        struct thread_track *thread = track_of(threads, index);
        if (!thread)
            continue;
        add_state(threads, index, sample);
        if (!sample->blocked && node->parent && trace_writer_takes_samples(threads->writer))
            add_even_samples(threads, thread, sample);
    }
    threads->samples_seen = number;
}

/* Only how much the thread ran since its last report is known, and not when. */
static void add_unsampled(struct thread_tracks *threads, struct unsampled_thread_record *report)
{
    brief_threads_fold_report(report, &threads->profile->activity.unsampled_by_tid);
    size_t index = thread_list_of_tid(&threads->list, report->tid, report->name);
    struct thread_track *thread = track_of(threads, index);
    if (!thread || threads->list.threads.items[index].calls_api)
        return;
    uint64_t end_ns = report->time_ns;
    uint64_t start_ns = subtract_or_zero(end_ns, MAX(report->running_ns, UNSAMPLED_REPORT_NS));
    if (thread->reported_ns && thread->reported_ns + UNSAMPLED_REPORT_NS > start_ns)
        start_ns = thread->reported_ns;
    if (start_ns >= end_ns)
        return;
    thread->reported_ns = end_ns;

    char bytes[64];
    struct text name = TEXT_IN(bytes);
    double percent = MIN(100 * (double)report->running_ns / (double)(end_ns - start_ns), 100);
    text_append(&name, "not sampled: ran %s%.0f%%", percent < 1 ? "under " : "", MAX(percent, 1));
    struct trace_slice slice = {thread->track, keep_string(&threads->names, bytes),
                                "unsampled",   start_ns,
                                end_ns,        NOT_MEASURED};
    struct time_span recorded = profile_clip(
        threads->profile, gaps_recorded_part(&threads->profile->outline.gaps, end_ns - 1));
    if (recorded.start_ns < recorded.end_ns &&
        trace_slice_cut(&slice, recorded.start_ns, recorded.end_ns))
        trace_writer_slice(threads->writer, slice);
}

void thread_tracks_add(struct thread_tracks *threads, const struct record *record)
{
    thread_list_follow(&threads->list, threads->profile, record);
    add_new_slow_calls(threads);
    add_new_zones(threads);
    add_new_samples(threads);

    struct sampler_record sampler;
    if (record->kind == RECORD_SAMPLER && threads->samples_seen == 0 &&
        record_decode(record, sampler_record_code, &sampler))
        threads->sample_us = MIN(MAX(sampler.period_ns / NS_PER_US, MIN_SAMPLE_US), MAX_SAMPLE_US);

    struct unsampled_thread_record report;
    if (record->kind == RECORD_UNSAMPLED_THREAD &&
        record_decode(record, unsampled_thread_record_code, &report))
        add_unsampled(threads, &report);
}

void thread_tracks_flush(struct thread_tracks *threads)
{
    add_new_samples(threads);
    ARRAY_FOR_EACH (thread, &threads->tracks) {
        if (thread->states.slices.writer)
            state_track_finish(&thread->states);
    }
}

void thread_tracks_finish(struct thread_tracks *threads)
{
    thread_list_finish(&threads->list);
    ARRAY_FINISH(&threads->tracks);
    ARRAY_FINISH(&threads->wait_names);
    string_set_finish(&threads->names);
}
