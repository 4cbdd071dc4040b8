#include "analysis/hitches.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/diagnosis/usual_frames.h"
#include "analysis/wording/hitch_advice.h"
#include "common/stacks/tree_text.h"
#include "common/util/checked_alloc.h"
#include "common/util/search.h"

#define RECENT_NS (5 * NS_PER_S)

enum {
    HITCHES_ALWAYS_SAMPLED = 1000
};

/* Views repeat the names for each hitch. */
static size_t size_of(const struct hitch *hitch, const struct call_tree *tree)
{
    size_t size = sizeof *hitch + strlen(hitch->evidence);
    size += hitch->summary ? strlen(hitch->summary) : 0;
    size += hitch->waited_for ? strlen(hitch->waited_for) : 0;
    for (uint32_t i = 0; i < hitch->functions.count; i++) {
        const struct grown_call *call = &hitch->functions.items[i];
        size += strlen(call->name) + strlen(call->thread);
        for (uint32_t node = call->leaf; node > (i ? call->node : 0);
             node = tree->nodes.items[node].parent)
            size += strlen(call_tree_function_of(tree, node)->name);
    }
    return size;
}

static void keep_hitch(struct hitches *hitches, const struct model *model, struct hitch *hitch,
                       char *evidence)
{
    text_make_utf8(evidence);
    hitch->evidence = CHECK_ALLOC(strdup(evidence));
    budget_take_memory(model->budget, size_of(hitch, samples_tree(model->samples)));
    CHECK_ALLOC(ARRAY_PUSH(&hitches->all, *hitch));
}

static void hitch_finish(struct hitch *hitch)
{
    free(hitch->evidence);
    free(hitch->summary);
}

static void add_hitch(struct hitches *hitches, const struct model *model,
                      struct frame_comparison *comparison, bool is_sampled)
{
    struct hitch_cause found = hitch_cause_find(model, comparison);
    struct hitch hitch = {comparison->frame.index,
                          comparison->frame.end_ns,
                          comparison->ms,
                          comparison->usual_ms,
                          comparison->ms - comparison->usual_ms,
                          found.cause,
                          .advice = hitch_advice(&found),
                          .is_sampled = is_sampled,
                          .functions = hitch_functions_find(model, comparison, &found),
                          .pipelines = hitch_pipelines(comparison, found.cause)->events};
    if (found.waited_for.waker)
        hitch.waited_for =
            thread_label(model->labels, found.waited_for.waker_tid, found.waited_for.waker);
    hitch.is_inferred = found.waited_for.is_inferred;

    char bytes[4096];
    struct text summary = TEXT_IN(bytes);
    hitch_text_append_summary(&summary, model, comparison, &found,
                              is_sampled ? &hitch.functions : NULL);
    text_make_utf8(bytes);
    hitch.summary = CHECK_ALLOC(strdup(bytes));
    struct text evidence = TEXT_IN(bytes);
    hitch_text_append(&evidence, model, comparison, &found, is_sampled ? &hitch.functions : NULL);
    keep_hitch(hitches, model, &hitch, bytes);
}

static void add_stuck_function(struct hitch *hitch, const struct call_tree *tree,
                               const struct stuck_thread *thread)
{
    if (!thread->node)
        return;
    uint32_t caller = tree_text_wait_caller(tree, thread->node);
    uint32_t entry = tree_text_wait_entry(tree, thread->node);
    uint32_t outline = call_tree_outline(tree, caller);
    uint32_t named = call_tree_function_of(tree, outline)->is_system ? caller : outline;
    if (call_tree_function_of(tree, named)->kind == FUNCTION_MARKER)
        return;
    hitch->functions.items[hitch->functions.count++] =
        (struct grown_call){call_tree_function_of(tree, named)->name,
                            entry == caller ? NULL : call_tree_function_of(tree, entry)->name,
                            thread->name,
                            thread->tid,
                            named,
                            thread->node,
                            (float)hitch->excess_ms,
                            thread->blocked};
}

void hitches_examine_end(struct hitches *hitches, const struct model *model)
{
    const struct outline *outline = model->outline;
    size_t count = model->frames->all.count;
    if (!outline->ends_frozen || count != outline->frames.count || model->budget->refusal ||
        model->options->to_ns <= outline->tail.start_ns ||
        model->options->from_ns >= outline->tail.end_ns)
        return;
    struct freeze freeze = freeze_find(model);
    double ms = ms_of(freeze.span.end_ns - freeze.span.start_ns);
    double usual_ms = usual_frames_around(model, count - 1, UINT64_MAX).ms;
    /* A range may end just after the last frame. */
    if (ms < 2 * usual_ms)
        return;

    struct hitch hitch = {model->frames->all.items[count - 1].index + 1,
                          freeze.span.end_ns,
                          ms,
                          usual_ms,
                          ms - fmax(usual_ms, 0),
                          freeze.cause,
                          .advice = "",
                          .is_sampled = true,
                          .is_unfinished = true};
    add_stuck_function(&hitch, samples_tree(model->samples), &freeze.stuck);
    add_stuck_function(&hitch, samples_tree(model->samples), &freeze.other);
    char bytes[2048];
    struct text evidence = TEXT_IN(bytes);
    freeze_text_append(&evidence, model, &freeze);
    keep_hitch(hitches, model, &hitch, bytes);
}

static void forget_chosen(struct hitches *hitches)
{
    if (hitches->chosen)
        frame_comparison_finish(hitches->chosen);
    free(hitches->chosen);
    hitches->chosen = NULL;
}

/* Going through samples is the slow part, and a game that keeps missing vsync has many hitches. */
static bool deserves_samples(const struct hitches *hitches, const struct frame *frame)
{
    for (size_t i = hitches->all.count; i-- > HITCHES_ALWAYS_SAMPLED;) {
        const struct hitch *earlier = &hitches->all.items[i];
        if (frame->end_ns - earlier->end_ns > RECENT_NS)
            break;
        if (earlier->is_sampled && 1.25 * earlier->ms >= ms_of(frame->duration_ns))
            return false;
    }
    return true;
}

static bool is_listed(const struct profile_options *options, const struct frame *frame)
{
    return frame->kind == FRAME_HITCH && options_include(options, frame->end_ns);
}

static bool is_chosen(const struct profile_options *options, const struct frame *frame)
{
    return options->has_frame && options->frame == frame->index;
}

bool hitches_should_examine(const struct profile_options *options, const struct frame *frame)
{
    return is_listed(options, frame) || is_chosen(options, frame);
}

void hitches_examine(struct hitches *hitches, const struct model *model, size_t index)
{
    const struct frame *frame = &model->frames->all.items[index];
    bool is_marked =
        marks_between(&model->outline->marks, frame_start_ns(frame), frame->end_ns + MARK_REACH_NS);
    bool is_sampled =
        is_chosen(model->options, frame) || is_marked || deserves_samples(hitches, frame);
    struct frame_comparison comparison;
    frame_comparison_init(&comparison, model, index, is_sampled);
    if (is_listed(model->options, frame))
        add_hitch(hitches, model, &comparison, is_sampled);
    if (is_chosen(model->options, frame)) {
        forget_chosen(hitches);
        hitches->chosen = CHECK_ALLOC(malloc(sizeof comparison));
        *hitches->chosen = comparison;
    } else {
        frame_comparison_finish(&comparison);
    }
}

void hitches_drop_unsettled(struct hitches *hitches)
{
    while (hitches->all.count > hitches->settled_count)
        hitch_finish(&hitches->all.items[--hitches->all.count]);
}

static void add_to_groups(struct hitch_group groups[CAUSE_COUNT], const struct hitches *hitches)
{
    for (size_t i = hitches->settled_count; i < hitches->all.count; i++) {
        const struct hitch *hitch = &hitches->all.items[i];
        struct hitch_group *group = &groups[hitch->cause];
        if (group->count == 0 || hitch->excess_ms > hitches->all.items[group->worst].excess_ms)
            group->worst = i;
        group->cause = hitch->cause;
        group->count++;
        group->excess_ms += hitch->excess_ms;
    }
}

void hitches_settle(struct hitches *hitches)
{
    add_to_groups(hitches->settled_groups, hitches);
    hitches->settled_count = hitches->all.count;
}

static int compare_groups(const void *a, const void *b)
{
    const struct hitch_group *first = a, *second = b;
    return first->excess_ms != second->excess_ms ? COMPARE(second->excess_ms, first->excess_ms)
                                                 : COMPARE(first->cause, second->cause);
}

void hitches_summarise(struct hitches *hitches, const struct frame_table *frames)
{
    hitches->startup_frames = frame_table_count_startup(frames);
    memcpy(hitches->groups, hitches->settled_groups, sizeof hitches->groups);
    add_to_groups(hitches->groups, hitches);
    array_sort(hitches->groups, CAUSE_COUNT, sizeof *hitches->groups, compare_groups);
    hitches->group_count = 0;
    while (hitches->group_count < CAUSE_COUNT && hitches->groups[hitches->group_count].count)
        hitches->group_count++;
}

const struct hitch *hitches_find(const struct hitches *hitches, uint64_t frame)
{
    size_t count = SEARCH_COUNT_UP_TO(&hitches->all, frame);
    const struct hitch *last = count ? &hitches->all.items[count - 1] : NULL;
    return last && last->frame == frame ? last : NULL;
}

void hitches_finish(struct hitches *hitches)
{
    ARRAY_FOR_EACH (hitch, &hitches->all)
        hitch_finish(hitch);
    forget_chosen(hitches);
    ARRAY_FINISH(&hitches->all);
}
