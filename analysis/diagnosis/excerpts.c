#include "analysis/diagnosis/excerpts.h"

#include <string.h>

#include "analysis/diagnosis/frame_comparison.h"
#include "analysis/diagnosis/path_walk.h"
#include "common/util/checked_alloc.h"

#define RUN_NS (250 * NS_PER_MS)
#define REMEMBERED_NS (20 * NS_PER_S)

enum {
    RUN_FRAMES = 240,
    MAX_EVENTS = 600000,
    MAX_RECENT_SPANS = 1 << 18,
    EVENTS_OF_PART = 6, /* a thread's part in a frame takes about as much room */
    DISORDER_FRAMES = 64,
};

void excerpts_add_spans(struct excerpts *excerpts, const struct model *model,
                        const struct gpu_spans_record *work)
{
    excerpt_spans *recent = &excerpts->recent_spans;
    if (recent->count > MAX_RECENT_SPANS) {
        recent->count -= MAX_RECENT_SPANS / 2;
        memmove(recent->items, recent->items + MAX_RECENT_SPANS / 2,
                recent->count * sizeof *recent->items);
    }
    const uint64_t *queue = map_find(&model->gpu->queues_by_id, work->queue);
    for (uint32_t i = 0; queue && i < work->span_count; i++) {
        const struct gpu_span *span = &work->spans[i];
        CHECK_ALLOC(ARRAY_PUSH(
            recent, (struct excerpt_span){span->start_ns, span->start_ns + span->duration_ns,
                                          work->frame, (uint32_t)*queue - 1, span->label}));
    }
}

static void add_spans(struct excerpt *excerpt, const excerpt_spans *recent,
                      const struct model *model, struct time_span span)
{
    const struct frame *frames = &model->frames->all.items[excerpt->first];
    uint64_t first = frames->index, last = frames[excerpt->count - 1].index;
    size_t i = recent->count;
    while (i > 0 && recent->items[i - 1].frame + DISORDER_FRAMES >= first)
        i--;
    budget_take_steps(model->budget, 2 * (recent->count - i));
    for (; i < recent->count; i++) {
        const struct excerpt_span *work = &recent->items[i];
        if ((work->frame >= first && work->frame <= last) ||
            (work->start_ns < span.end_ns && work->end_ns > span.start_ns))
            CHECK_ALLOC(ARRAY_PUSH(&excerpt->spans, *work));
    }
}

static int compare_starts(const void *a, const void *b)
{
    const struct excerpt_sample *first = a, *second = b;
    return COMPARE(first->start_us, second->start_us);
}

static void add_samples(struct excerpt *excerpt, const struct step_stacks *stacks,
                        const struct model *model, struct time_span span)
{
    const struct recent_samples *recent = samples_recent(model->samples);
    uint64_t start_us = span.start_ns / NS_PER_US, end_us = span.end_ns / NS_PER_US;
    uint64_t number = recent->count, steps = 0;
    const struct recent_sample *sample;
    while ((sample = recent_samples_previous(recent, start_us, end_us, &number, &steps)))
        CHECK_ALLOC(ARRAY_PUSH(
            &excerpt->samples,
            (struct excerpt_sample){MAX(recent_sample_start_us(sample), start_us),
                                    (uint32_t)recent_sample_overlap_us(sample, start_us, end_us),
                                    step_stacks_recent_row(stacks, number)}));
    ARRAY_SORT(&excerpt->samples, compare_starts);
    budget_take_steps(model->budget, steps + LOOK_UP_STEPS * excerpt->samples.count);
}

static void add_threads(struct excerpt *excerpt, const struct timelines *timelines,
                        struct time_span span)
{
    ARRAY_FOR_EACH (thread, &timelines->threads) {
        size_t first = excerpt->waits.count;
        ARRAY_FOR_EACH (wait, &thread->waits) {
            if (wait->start_ns < span.end_ns)
                CHECK_ALLOC(
                    ARRAY_PUSH(&excerpt->waits,
                               (struct excerpt_wait){wait->start_ns, MIN(wait->end_ns, span.end_ns),
                                                     wait->command, wait->stage, wait->kind}));
        }
        CHECK_ALLOC(
            ARRAY_PUSH(&excerpt->threads,
                       (struct excerpt_thread){thread->tid, thread->name, !thread->is_unsampled,
                                               excerpt->waits.count - first}));
    }
}

static bool continues_run(const struct model *model, size_t first, size_t index)
{
    return index < model->frames->first + model->frames->count &&
           model->outline->frames.items[first].kind == FRAME_NORMAL &&
           model->outline->frames.items[index].kind == FRAME_NORMAL &&
           model->frames->all.items[index].index - model->frames->all.items[first].index ==
               index - first &&
           outline_same_part(model->outline, first, index);
}

/* The path is walked as for the cause of a hitch. */
static void compare_frame(struct excerpt *excerpt, const struct model *model)
{
    struct frame_comparison comparison;
    frame_comparison_init(&comparison, model, excerpt->first, true);
    excerpt->route = comparison.route;
    comparison.route = (path_route){0};

    struct map stacks_by_node = {0};
    if (excerpt->is_hitch) {
        excerpt->usual_frames = comparison.samples.usual_frames;
        ARRAY_FOR_EACH (stack, &comparison.samples.usual.stacks) {
            size_t index = INDEX_OF(&stacks_by_node, stack->node, &excerpt->usual_stacks,
                                    (struct span_stack){stack->node});
            sampled_time_add(&CHECK_ALLOC(ARRAY_AT(&excerpt->usual_stacks, index))->time,
                             stack->time);
        }
    }
    map_finish(&stacks_by_node);
    frame_comparison_finish(&comparison);
}

static void add_waits_and_path(struct excerpt *excerpt, const struct model *model,
                               struct time_span span)
{
    size_t after = 0;
    while (after < PATH_LEAD_FRAMES &&
           continues_run(model, excerpt->first, excerpt->first + excerpt->count + after))
        after++;
    const struct frame *first = &model->frames->all.items[excerpt->first];
    struct timelines timelines;
    timelines_init(&timelines, model, first, excerpt->count + after, true);
    add_threads(excerpt, &timelines, span);
    if (model->outline->frames.items[excerpt->first].kind == FRAME_NORMAL) {
        struct time_span second = {subtract_or_zero(span.end_ns, NS_PER_S), span.end_ns};
        struct path_walk walk = {model, &timelines, .cadence = cadence_of(model, second),
                                 .route = &excerpt->route};
        path_walk_frames(&walk, first, excerpt->count, after);
        path_finish(&walk.path);
    } else {
        compare_frame(excerpt, model);
    }
    timelines_finish(&timelines);
}

static size_t count_events(const struct excerpt *excerpt, const struct model *model)
{
    const struct frame *first = &model->frames->all.items[excerpt->first];
    const struct frame *last = first + excerpt->count - 1;
    size_t parts = last->first_thread + last->thread_count - first->first_thread;
    return EVENTS_OF_PART * (1 + parts) + excerpt->threads.count + excerpt->waits.count +
           excerpt->samples.count + excerpt->spans.count + excerpt->route.count +
           excerpt->usual_stacks.count;
}

static void finish_excerpt(struct excerpt *excerpt)
{
    ARRAY_FINISH(&excerpt->threads);
    ARRAY_FINISH(&excerpt->waits);
    ARRAY_FINISH(&excerpt->samples);
    ARRAY_FINISH(&excerpt->spans);
    ARRAY_FINISH(&excerpt->route);
    ARRAY_FINISH(&excerpt->usual_stacks);
}

static int compare_priorities(const void *a, const void *b)
{
    const struct excerpt *first = a, *second = b;
    return COMPARE(second->priority, first->priority);
}

static void drop_last(struct excerpts *excerpts, const struct model *model)
{
    ARRAY_SORT(&excerpts->kept, compare_priorities);
    while (excerpts->events > MAX_EVENTS) {
        struct excerpt *last = &excerpts->kept.items[--excerpts->kept.count];
        excerpts->events -= count_events(last, model);
        excerpts->least_priority = last->priority;
        finish_excerpt(last);
    }
}

static double weigh_frame(const struct model *model, size_t index)
{
    if (index >= model->outline->frames.count)
        return 0;
    const struct outline_frame *frame = &model->outline->frames.items[index];
    if (frame->kind != FRAME_HITCH)
        return 0;
    bool is_marked = marks_between(&model->outline->marks, frame->end_ns - frame->duration_ns,
                                   frame->end_ns + MARK_REACH_NS);
    return is_marked ? 1 : 1 - 1 / (2 + ms_of(frame->duration_ns));
}

/* Multiples of the golden ratio spread those that are kept evenly, however many that will be. */
static double find_priority(struct excerpts *excerpts, const struct model *model,
                            const struct excerpt *excerpt)
{
    double own = weigh_frame(model, excerpt->first);
    double beside = fmax(weigh_frame(model, excerpt->first - 1),
                         weigh_frame(model, excerpt->first + excerpt->count));
    if (own > 0)
        return 2 + own;
    return beside > 0 ? 1 + beside : 1 - fmod((double)excerpts->runs++ * 0.6180339887, 1);
}

static void take(struct excerpts *excerpts, const struct model *model,
                 const struct step_stacks *stacks, struct excerpt excerpt)
{
    excerpt.priority = find_priority(excerpts, model, &excerpt);
    if (excerpt.priority <= excerpts->least_priority)
        return;
    excerpt.is_hitch = model->outline->frames.items[excerpt.first].kind == FRAME_HITCH;
    const struct frame *first = &model->frames->all.items[excerpt.first];
    struct time_span span = {frame_start_ns(first), first[excerpt.count - 1].end_ns};
    if (span.end_ns - span.start_ns <= REMEMBERED_NS && !model->budget->refusal) {
        add_waits_and_path(&excerpt, model, span);
        add_samples(&excerpt, stacks, model, span);
        add_spans(&excerpt, &excerpts->recent_spans, model, span);
        excerpt.has_events = !model->budget->refusal;
    }
    CHECK_ALLOC(ARRAY_PUSH(&excerpts->kept, excerpt));
    excerpts->events += count_events(&excerpt, model);
    if (excerpts->events > MAX_EVENTS + MAX_EVENTS / 4)
        drop_last(excerpts, model);
}

/* Those that end before the frame at `end`. */
static void take_up_to(struct excerpts *excerpts, const struct model *shared,
                       const struct step_stacks *stacks, size_t end)
{
    struct model model = *shared;
    model.budget = &excerpts->budget;
    excerpts->budget.file_bytes = shared->budget->file_bytes;
    const struct frame_table *frames = model.frames;
    for (size_t first = MAX(excerpts->next_frame, frames->first);
         first < frames->first + frames->count; first = excerpts->next_frame) {
        size_t count = 1;
        while (count < RUN_FRAMES && continues_run(&model, first, first + count) &&
               frames->all.items[first + count].end_ns - frames->all.items[first].end_ns < RUN_NS)
            count++;
        if (first + count >= end)
            break;
        take(excerpts, &model, stacks, (struct excerpt){first, count});
        excerpts->next_frame = first + count;
    }
}

void excerpts_advance(struct excerpts *excerpts, const struct model *model,
                      const struct step_stacks *stacks)
{
    take_up_to(excerpts, model, stacks, model->frames->settled_frames + 1);
}

void excerpts_end(struct excerpts *excerpts, const struct model *model,
                  const struct step_stacks *stacks)
{
    take_up_to(excerpts, model, stacks, SIZE_MAX);
    drop_last(excerpts, model);
}

void excerpts_finish(struct excerpts *excerpts)
{
    ARRAY_FOR_EACH (excerpt, &excerpts->kept)
        finish_excerpt(excerpt);
    ARRAY_FINISH(&excerpts->kept);
    ARRAY_FINISH(&excerpts->recent_spans);
}
