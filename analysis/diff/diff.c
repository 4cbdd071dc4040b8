#include "analysis/diff/diff.h"

#include <math.h>
#include <string.h>

#include "common/util/checked_alloc.h"
#include "common/util/text.h"

#define LEAST_NOISE_MS 0.001

double change_share(const struct change *change)
{
    return change->before.ms > 0 ? change->ms / change->before.ms : NAN;
}

PRINTF_LIKE(2, 3) static void warn(struct diff *diff, const char *format, ...)
{
    char bytes[3 * CAPTURE_MAX_STRING_SIZE];
    struct text text = TEXT_IN(bytes);
    TEXT_APPEND_ARGUMENTS(&text, format);
    CHECK_ALLOC(string_set_add(&diff->warnings, bytes));
}

static bool measures(const struct profile *profile, enum cost_subject subject)
{
    switch (subject) {
    case SUBJECT_ZONE:
        return profile->zones.nodes.count > 0;
    case SUBJECT_PASS:
        return profile->gpu.span_count > 0;
    case SUBJECT_PIPELINE:
        return profile->detail.has_draws;
    case SUBJECT_FUNCTION:
        return samples_summary(profile->samples).counts[SAMPLE_RUNNING] > 0;
    default:
        return true;
    }
}

static void warn_of_mismatches(struct diff *diff, const struct profile *before,
                               const struct profile *after)
{
    static const char *const what[SUBJECT_COUNT] = {
        [SUBJECT_ZONE] = "zones",
        [SUBJECT_PASS] = "GPU times",
        [SUBJECT_PIPELINE] = "times of pipelines (--gpu draw)",
        [SUBJECT_FUNCTION] = "stack samples",
    };
    const char *programs[] = {run_info_program(&before->run), run_info_program(&after->run)};
    if (strcmp(programs[0], programs[1]) != 0)
        warn(diff, "These are different programs: %s and %s.", programs[0], programs[1]);
    if (!diff->per_frame)
        warn(diff, "A capture has no frames, so the figures are per second.");
    for (int subject = 0; subject < SUBJECT_COUNT; subject++) {
        if (measures(before, subject) != measures(after, subject))
            warn(diff, "Only the %s capture has %s, so they are not compared.",
                 measures(before, subject) ? "first" : "second", what[subject]);
    }
    if (before->cpu.stages[STAGE_APP].sampled != after->cpu.stages[STAGE_APP].sampled)
        warn(diff, "Only one capture has light zones, whose times are sampled and cost less.");
    if (before->detail.has_draws && after->detail.has_draws &&
        !(before->detail.draws_are_trusted && after->detail.draws_are_trusted))
        warn(diff, "The times of pipelines cannot be trusted on this driver.");

    ARRAY_FOR_EACH (warning, &before->warnings.strings)
        warn(diff, "%s: %s", string_set_find(&after->warnings, *warning) ? "Both" : "Before",
             *warning);
    ARRAY_FOR_EACH (warning, &after->warnings.strings) {
        if (!string_set_find(&before->warnings, *warning))
            warn(diff, "After: %s", *warning);
    }
}

static double typical_change_ms(const struct change *change)
{
    return change->after.typical_ms - change->before.typical_ms;
}

/*
 * One hitch can scatter the means enough to hide a change in every other frame, so the typical
 * batches get a say too. Not for functions, whose few samples a batch often scatter by nothing.
 */
static void rate_significance(struct change *change)
{
    const struct estimate *before = &change->before, *after = &change->after;
    double least_ms = MAX(DIFF_LEAST_NOISE_SHARE * MAX(before->ms, after->ms), LEAST_NOISE_MS);
    double scatter_ms = hypot(before->margin_ms, after->margin_ms);
    double typical_scatter_ms = hypot(before->typical_margin_ms, after->typical_margin_ms);
    if (change->identity.subject != SUBJECT_FUNCTION &&
        typical_change_ms(change) * change->ms > 0 && fabs(typical_change_ms(change)) > least_ms &&
        fabs(typical_change_ms(change)) > typical_scatter_ms)
        scatter_ms = MIN(scatter_ms, typical_scatter_ms);

    change->noise_ms = isnan(scatter_ms) ? NAN : MAX(scatter_ms, least_ms);
    if (fabs(change->ms) <= fmax(scatter_ms, least_ms))
        change->significance = CHANGE_WITHIN_NOISE;
    else
        change->significance = isnan(scatter_ms) ? CHANGE_NOISE_UNKNOWN : CHANGE_REAL;
}

static void add_change(struct diff *diff, const struct run_cost *before,
                       const struct run_cost *after)
{
    const struct run_cost *either = after ? after : before;
    struct estimate absent = {.count = isnan(either->estimate.count) ? NAN : 0};
    struct change change = {either->identity, either->is_rule_stage,
                            before ? before->estimate : absent, after ? after->estimate : absent};
    change.ms = change.after.ms - change.before.ms;
    bool is_empty = change.before.ms == 0 && change.after.ms == 0 &&
                    !(change.before.count > 0 || change.after.count > 0);
    if (is_empty || isnan(change.ms) ||
        (either->identity.subject == SUBJECT_FRAME && !(before && after)))
        return;

    rate_significance(&change);
    CHECK_ALLOC(ARRAY_PUSH(&diff->changes, change));
}

static int compare_largest_first(const void *a, const void *b)
{
    const struct change *first = a, *second = b;
    if (fabs(first->ms) != fabs(second->ms))
        return COMPARE(fabs(second->ms), fabs(first->ms));
    return first->after.ms != second->after.ms
               ? COMPARE(second->after.ms, first->after.ms)
               : strcmp(first->identity.names.name, second->identity.names.name);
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

static const struct change *find_frame_figure(const struct diff *diff, const char *name)
{
    ARRAY_FOR_EACH (change, &diff->changes) {
        if (change->identity.subject == SUBJECT_FRAME &&
            strcmp(change->identity.names.name, name) == 0)
            return change;
    }
    return NULL;
}

static bool is_stage(const struct change *change, enum stage stage)
{
    return strcmp(change->identity.names.name, stage_name(stage)) == 0;
}

static double share_of_median(const struct diff *diff, const struct change *change)
{
    return change ? typical_change_ms(change) / diff->median->ms : 0;
}

static const char *drawing_thread(const struct profile *profile)
{
    const struct cpu_thread *most = NULL;
    ARRAY_FOR_EACH (thread, &profile->cpu.threads) {
        if (!most || thread->total.stages[STAGE_DRAW].count > most->total.stages[STAGE_DRAW].count)
            most = thread;
    }
    return most ? most->name : "";
}

/*
 * When a frame grows, so does the time that every other thread idles in `app` or waits. Of the
 * changes that explain half of it, one that is certainly work therefore goes first.
 */
static const struct change *find_cause(const struct diff *diff, const char *drawer)
{
    double cpu_share = share_of_median(diff, find_frame_figure(diff, FRAME_CPU));
    bool gpu_leads =
        cpu_share < 0.5 && share_of_median(diff, find_frame_figure(diff, FRAME_GPU)) >= 0.5;
    const struct change *best = NULL;
    int best_rank = 0;
    ARRAY_FOR_EACH (change, &diff->changes) {
        enum cost_subject subject = change->identity.subject;
        double share = share_of_median(diff, change);
        bool may_idle = is_stage(change, STAGE_APP) || is_stage(change, STAGE_WAIT) ||
                        is_stage(change, STAGE_PRESENT);
        int rank = 0;
        if (subject == SUBJECT_PASS && gpu_leads && share >= 0.5)
            rank = 4;
        else if (subject == SUBJECT_STAGE && share >= 0.5 && !may_idle)
            rank = 3;
        else if (subject == SUBJECT_STAGE && share >= 0.5)
            rank = strcmp(change->identity.names.thread, drawer) == 0 ? 2 : 1;
        if (rank > best_rank) {
            best = change;
            best_rank = rank;
        }
    }
    return best;
}

void diff_init(struct diff *diff, struct diff_side *before, struct diff_side *after)
{
    *diff = (struct diff){.per_frame = before->profile.frames.time.ms.count > 0 &&
                                       after->profile.frames.time.ms.count > 0};
    run_costs_settle(&before->costs, &before->profile, diff->per_frame);
    run_costs_settle(&after->costs, &after->profile, diff->per_frame);
    warn_of_mismatches(diff, &before->profile, &after->profile);
    for (int subject = 0; subject < SUBJECT_COUNT; subject++) {
        if (measures(&before->profile, subject) && measures(&after->profile, subject))
            add_changes(diff, subject, &before->costs, &after->costs);
    }
    diff->median = find_frame_figure(diff, FRAME_MEDIAN);
    if (diff->median && diff->median->significance != CHANGE_WITHIN_NOISE)
        diff->culprit = find_cause(diff, drawing_thread(&after->profile));
}

void diff_finish(struct diff *diff)
{
    ARRAY_FINISH(&diff->changes);
    string_set_finish(&diff->warnings);
}
