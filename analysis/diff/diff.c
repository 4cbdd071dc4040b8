#include "analysis/diff/diff.h"

#include <string.h>

#include "analysis/diff/headline.h"
#include "common/util/checked_alloc.h"
#include "common/util/text.h"

/* Of the busiest thread's work. A small thread's own varies by a third from run to run. */
#define LESSER_THREAD_NOISE_SHARE 0.05

PRINTF_LIKE(2, 3) static void warn(struct diff *diff, const char *format, ...)
{
    char bytes[3 * CAPTURE_MAX_STRING_SIZE];
    struct text text = TEXT_IN(bytes);
    TEXT_APPEND_ARGUMENTS(&text, format);
    CHECK_ALLOC(string_set_add(&diff->warnings, bytes));
}

const char *work_kind_text(enum work_kind kind)
{
    static const char *const texts[WORK_KIND_COUNT] = {
        [WORK_ON_CALLERS] = "running times of the threads that call the API",
        [WORK_ON_OTHER_THREADS] = "times of the threads without API calls (--sample)",
        [WORK_ON_GPU] = "GPU times (--gpu)",
    };
    return texts[kind];
}

static enum work_kind work_kind_of(const struct cost_identity *identity)
{
    if (!identity->thread)
        return WORK_ON_GPU;
    return identity->thread->calls_api ? WORK_ON_CALLERS : WORK_ON_OTHER_THREADS;
}

static struct diff_basis basis_of(const struct diff_side *side)
{
    const struct batches *batches = &side->costs.sums.batches;
    struct diff_basis basis = {
        .frames = batches->numbers.count,
        .seconds = (double)time_range_length_ns(&batches->range) / NS_PER_S,
        .is_paced = side->profile.verdicts.run.bound == BOUND_PACED,
        .favours_hitches = gaps_summarise(&side->profile.outline.gaps, GAP_NOT_KEPT,
                                          (struct time_span){0, UINT64_MAX})
                               .count > 0,
        .unwrapped_stages = side->profile.run.tier.unwrapped_stages,
        .has_work[WORK_ON_OTHER_THREADS] = samples_summary(side->profile.samples).has_run,
    };
    ARRAY_FOR_EACH (cost, &side->costs.all) {
        if (cost->identity.subject == SUBJECT_WORK)
            basis.has_work[work_kind_of(&cost->identity)] = true;
    }
    return basis;
}

static bool has_whole_slice(const struct diff_side *side)
{
    double seconds = 0;
    for (size_t i = 0; i < COST_BATCHES; i++)
        seconds += side->costs.sums.slice_coverage.seconds[i];
    return seconds > 0;
}

static void warn_of_missing_subjects(struct diff *diff, const struct diff_side *before,
                                     const struct diff_side *after)
{
    static const char *const what[SUBJECT_COUNT] = {
        [SUBJECT_ZONE] = "zones",
        [SUBJECT_PASS] = "GPU times",
        [SUBJECT_PIPELINE] = "times of pipelines (--gpu draw)",
        [SUBJECT_FUNCTION] = "stack samples",
    };
    bool has_slices = has_whole_slice(before) && has_whole_slice(after);
    if (!has_slices)
        warn(diff, "A run is too short to compare its calls, zones and pipelines.");
    for (int subject = 0; subject < SUBJECT_COUNT; subject++) {
        bool is_explained = !has_slices && (subject == SUBJECT_ZONE || subject == SUBJECT_PIPELINE);
        if (what[subject] && !is_explained &&
            before->costs.has[subject] != after->costs.has[subject])
            warn(diff, "Only the %s capture has %s, so they are not compared.",
                 before->costs.has[subject] ? "first" : "second", what[subject]);
    }
}

static void warn_of_mismatches(struct diff *diff, const struct profile *before,
                               const struct profile *after)
{
    const char *programs[] = {run_info_program(&before->run), run_info_program(&after->run)};
    if (strcmp(programs[0], programs[1]) != 0)
        warn(diff, "These are different programs: %s and %s.", programs[0], programs[1]);
    if (!diff->per_frame)
        warn(diff, "A capture has no frames after start-up, so the figures are per second.");
    if (diff->before.favours_hitches || diff->after.favours_hitches)
        warn(diff, "The mean and p99 frames are not compared, since --keep chose the recorded time "
                   "for its hitches. They also weigh more in the means below.");
    if (diff->before.unwrapped_stages != diff->after.unwrapped_stages)
        warn(diff, "The stages and calls that only one capture measures are not compared. --flight "
                   "also costs the threads a few percent less work.");
    else if (before->cpu.stages[STAGE_APP].sampled != after->cpu.stages[STAGE_APP].sampled)
        warn(diff, "Only one capture has light zones, whose times are sampled and cost less.");
    if (before->detail.has_draws && after->detail.has_draws &&
        !(before->detail.draws_are_trusted && after->detail.draws_are_trusted))
        warn(diff, "The times of pipelines cannot be trusted on this driver.");
}

/* No figure would show it. */
static void warn_of_freeze(struct diff *diff, const char *which, const struct outline *outline)
{
    if (outline->ends_frozen)
        warn(diff, "The %s run ends in a freeze of %.1f s, which its report explains.", which,
             (double)(outline->tail.end_ns - outline->tail.start_ns) / NS_PER_S);
}

static void repeat_warnings(struct diff *diff, const struct profile *before,
                            const struct profile *after)
{
    ARRAY_FOR_EACH (warning, &before->warnings.strings)
        warn(diff, "%s: %s", string_set_find(&after->warnings, *warning) ? "Both" : "Before",
             *warning);
    ARRAY_FOR_EACH (warning, &after->warnings.strings) {
        if (!string_set_find(&before->warnings, *warning))
            warn(diff, "After: %s", *warning);
    }
}

static void add_name(struct string_set *names, const char *name)
{
    CHECK_ALLOC(string_set_add(names, name));
}

/* Those of one run's stages and commands that the other does not wrap. */
static void find_one_sided(struct diff *diff, const struct profile *own,
                           const struct profile *other)
{
    if (own->run.tier.unwrapped_stages == other->run.tier.unwrapped_stages)
        return;
    add_name(&diff->one_sided_stages, UNWRAPPED_NAME);
    if (own->run.tier.unwrapped_stages && !samples_summary(own->samples).has_run)
        add_name(&diff->one_sided_stages, stage_name(STAGE_APP));
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++) {
        if (!run_info_wraps(&other->run, stage))
            add_name(&diff->one_sided_stages, stage_name(stage));
    }
    ARRAY_FOR_EACH (command, &own->cpu.commands) {
        if (command->name && !run_info_wraps(&other->run, command->stage))
            add_name(&diff->one_sided_commands, command->name);
    }
}

static bool is_compared(const struct diff *diff, const struct run_cost *cost)
{
    const char *name = cost->identity.name;
    enum work_kind kind = work_kind_of(&cost->identity);
    switch (cost->identity.subject) {
    case SUBJECT_FRAME:
        return !(diff->before.favours_hitches || diff->after.favours_hitches) ||
               (strcmp(name, FRAME_MEAN) != 0 && strcmp(name, FRAME_P99) != 0);
    case SUBJECT_WORK:
        return diff->before.has_work[kind] && diff->after.has_work[kind];
    case SUBJECT_STAGE:
        return !string_set_find(&diff->one_sided_stages, name);
    case SUBJECT_CALL:
        return !string_set_find(&diff->one_sided_commands, name);
    default:
        return true;
    }
}

/* A software driver's threads are the GPU, and would hide those of the program. */
static const struct run_cost *find_busiest(const struct diff *diff, const struct diff_side *side)
{
    bool skips_drivers = gpu_is_software(&side->profile.gpu) &&
                         diff->before.has_work[WORK_ON_GPU] && diff->after.has_work[WORK_ON_GPU];
    const struct run_cost *busiest = NULL;
    ARRAY_FOR_EACH (cost, &side->costs.all) {
        const struct run_thread *thread = cost->identity.thread;
        if (cost->identity.subject == SUBJECT_WORK && thread &&
            !(thread->is_drivers && skips_drivers) && is_compared(diff, cost) &&
            (!busiest || cost->estimate.ms > busiest->estimate.ms))
            busiest = cost;
    }
    return busiest;
}

static void compare_busiest(struct diff *diff, const struct diff_side *before,
                            const struct diff_side *after)
{
    const struct run_cost *first = find_busiest(diff, before), *second = find_busiest(diff, after);
    if (!first || !second)
        return;
    diff->busiest_storage = change_of(first, second, 0);
    diff->busiest = &diff->busiest_storage;
}

static double least_noise_ms(const struct diff *diff, const struct cost_identity *identity)
{
    const struct change *busiest = diff->busiest;
    if (identity->subject != SUBJECT_WORK || !identity->thread || !busiest ||
        identity->thread->pair == busiest->after_thread->pair)
        return 0;
    return LESSER_THREAD_NOISE_SHARE * fmax(busiest->before.ms, busiest->after.ms);
}

static void add_change(struct diff *diff, const struct run_cost *before,
                       const struct run_cost *after)
{
    const struct run_cost *either = after ? after : before;
    struct change change = change_of(before, after, least_noise_ms(diff, &either->identity));
    bool is_empty = change.before.ms == 0 && change.after.ms == 0 &&
                    !(change.before.count > 0 || change.after.count > 0);
    if (!is_empty && !isnan(change.ms) && is_compared(diff, either) &&
        (either->identity.subject != SUBJECT_FRAME || (before && after)))
        CHECK_ALLOC(ARRAY_PUSH(&diff->changes, change));
}

static int compare_largest_first(const void *a, const void *b)
{
    const struct change *first = a, *second = b;
    if (fabs(first->ms) != fabs(second->ms))
        return COMPARE(fabs(second->ms), fabs(first->ms));
    return first->after.ms != second->after.ms
               ? COMPARE(second->after.ms, first->after.ms)
               : strcmp(first->identity.name, second->identity.name);
}

static void add_changes(struct diff *diff, enum cost_subject subject,
                        const struct run_costs *before, const struct run_costs *after)
{
    size_t first = diff->changes.count;
    ARRAY_FOR_EACH (cost, &before->all) {
        if (cost->identity.subject == subject)
            add_change(diff, cost, run_costs_find(after, &cost->identity));
    }
    ARRAY_FOR_EACH (cost, &after->all) {
        if (cost->identity.subject == subject && !run_costs_find(before, &cost->identity))
            add_change(diff, NULL, cost);
    }
    if (subject != SUBJECT_FRAME && diff->changes.count > first)
        array_sort(diff->changes.items + first, diff->changes.count - first, sizeof(struct change),
                   compare_largest_first);
}

static const struct change *find_change(const struct diff *diff, enum cost_subject subject,
                                        const char *name)
{
    ARRAY_FOR_EACH (change, &diff->changes) {
        if (change->identity.subject == subject && strcmp(change->identity.name, name) == 0)
            return change;
    }
    return NULL;
}

/* The table lacks frames of the outline if the file was cut while it was read. */
static bool has_frames(const struct diff_side *side)
{
    const struct batches *batches = &side->costs.sums.batches;
    return batches->has_frames &&
           batches->frames.items[batches->frames.count - 1].index < side->profile.frames.all.count;
}

void diff_init(struct diff *diff, struct diff_side *before, struct diff_side *after)
{
    *diff = (struct diff){.per_frame = has_frames(before) && has_frames(after)};
    run_costs_settle(&before->costs, &before->profile, diff->per_frame);
    run_costs_settle(&after->costs, &after->profile, diff->per_frame);
    run_threads_match(&before->costs.threads, &after->costs.threads);
    run_costs_estimate(&before->costs, &before->profile, diff->per_frame);
    run_costs_estimate(&after->costs, &after->profile, diff->per_frame);
    diff->before = basis_of(before);
    diff->after = basis_of(after);

    warn_of_freeze(diff, "first", &before->profile.outline);
    warn_of_freeze(diff, "second", &after->profile.outline);
    warn_of_mismatches(diff, &before->profile, &after->profile);
    warn_of_missing_subjects(diff, before, after);
    repeat_warnings(diff, &before->profile, &after->profile);

    find_one_sided(diff, &before->profile, &after->profile);
    find_one_sided(diff, &after->profile, &before->profile);
    compare_busiest(diff, before, after);
    for (int subject = 0; subject < SUBJECT_COUNT; subject++) {
        if (before->costs.has[subject] && after->costs.has[subject])
            add_changes(diff, subject, &before->costs, &after->costs);
    }
    diff->median = find_change(diff, SUBJECT_FRAME, FRAME_MEDIAN);
    diff->mean = find_change(diff, SUBJECT_FRAME, FRAME_MEAN);
    diff->gpu_work = find_change(diff, SUBJECT_WORK, WORK_GPU);
    headline_choose(diff);
}

void diff_finish(struct diff *diff)
{
    ARRAY_FINISH(&diff->changes);
    string_set_finish(&diff->warnings);
    string_set_finish(&diff->one_sided_stages);
    string_set_finish(&diff->one_sided_commands);
}
