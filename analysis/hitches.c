#include "analysis/hitches.h"

#include <stdlib.h>
#include <string.h>

#include "common/util/checked_alloc.h"
#include "common/util/search.h"

#define RECENT_NS (5 * NS_PER_S)

enum {
    HITCHES_ALWAYS_SAMPLED = 1000
};

/* Views repeat the names for each hitch. */
static size_t size_of(const struct hitch *hitch)
{
    size_t size = sizeof *hitch + strlen(hitch->evidence);
    for (const struct hitch_function *function = hitch->functions;
         function < hitch->functions + hitch->function_count; function++)
        size += strlen(function->name) + (function->callee ? strlen(function->callee) : 0);
    return size;
}

static void add_hitch(struct hitches *hitches, const struct model *model,
                      const struct frame_comparison *comparison, bool is_sampled)
{
    struct hitch_cause found = hitch_cause_find(model, comparison);
    char bytes[1024];
    struct text evidence = TEXT_IN(bytes);
    hitch_text_append(&evidence, model, comparison, &found, is_sampled);
    text_make_utf8(bytes);

    struct hitch hitch = {comparison->frame.index,
                          comparison->frame.end_ns,
                          comparison->ms,
                          comparison->usual_ms,
                          comparison->ms - comparison->usual_ms,
                          found.cause,
                          .is_sampled = is_sampled};
    hitch.evidence = CHECK_ALLOC(strdup(bytes));
    hitch.function_count = hitch_cause_functions(model, comparison, &found, hitch.functions);
    budget_take_memory(model->budget, size_of(&hitch));
    CHECK_ALLOC(ARRAY_PUSH(&hitches->all, hitch));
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
    bool is_sampled = is_chosen(model->options, frame) || deserves_samples(hitches, frame);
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
        free(hitches->all.items[--hitches->all.count].evidence);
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
    qsort(hitches->groups, CAUSE_COUNT, sizeof *hitches->groups, compare_groups);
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
        free(hitch->evidence);
    forget_chosen(hitches);
    ARRAY_FINISH(&hitches->all);
}
