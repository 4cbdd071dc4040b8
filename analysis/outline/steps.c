#include "analysis/outline/steps.h"

#include "common/util/checked_alloc.h"
#include "common/util/search.h"

static void lengthen(struct steps *steps, uint16_t *new_indices)
{
    steps->stride_ns = steps->stride_ns ? 2 * steps->stride_ns : NS_PER_S;
    uint64_t *starts_ns = steps->starts_ns.items;
    size_t kept = 0;
    for (size_t i = 0; i < steps->starts_ns.count; i++) {
        if (kept == 0 || starts_ns[i] / steps->stride_ns > starts_ns[kept - 1] / steps->stride_ns)
            starts_ns[kept++] = starts_ns[i];
        if (new_indices)
            new_indices[i] = (uint16_t)(kept - 1);
    }
    steps->starts_ns.count = kept;
    steps->last_span = (struct time_span){0};
}

void steps_init(struct steps *steps, const struct outline *outline, const struct scopes *scopes,
                struct time_span span)
{
    *steps = (struct steps){outline, scopes, span};
    CHECK_ALLOC(ARRAY_PUSH(&steps->starts_ns, span.start_ns));
    for (size_t i = 0; i + 1 < outline->slice_ends_ns.count; i++) {
        uint64_t start_ns = outline->slice_ends_ns.items[i];
        if (start_ns > steps->starts_ns.items[steps->starts_ns.count - 1] && start_ns < span.end_ns)
            CHECK_ALLOC(ARRAY_PUSH(&steps->starts_ns, start_ns));
    }
    while (steps->starts_ns.count > MAX_STEPS)
        lengthen(steps, NULL);
}

void steps_finish(struct steps *steps)
{
    ARRAY_FINISH(&steps->starts_ns);
}

bool steps_lengthen(struct steps *steps, uint16_t new_indices[MAX_STEPS])
{
    if (steps->starts_ns.count < 2 || steps->stride_ns > UINT64_MAX / 2)
        return false;
    lengthen(steps, new_indices);
    return true;
}

uint16_t steps_find(const struct steps *steps, uint64_t time_ns)
{
    return (uint16_t)subtract_or_zero(SEARCH_COUNT_UP_TO(&steps->starts_ns, time_ns), 1);
}

/* The first that ends after a moment, or NULL. */
static const struct outline_frame *frame_after(const struct outline *outline, uint64_t time_ns)
{
    const outline_frames *frames = &outline->frames;
    size_t ended = frames->count ? search_count_up_to(&frames->items->end_ns, frames->count,
                                                      sizeof *frames->items, time_ns)
                                 : 0;
    return ended < frames->count ? &frames->items[ended] : NULL;
}

static uint64_t next_edge_ns(const struct steps *steps, const struct outline_frame *frame,
                             uint64_t time_ns)
{
    const struct outline *outline = steps->outline;
    size_t slice = SEARCH_COUNT_UP_TO(&outline->slice_ends_ns, time_ns);
    uint64_t edge_ns =
        slice < outline->slice_ends_ns.count ? outline->slice_ends_ns.items[slice] : UINT64_MAX;
    if (!frame)
        return edge_ns;
    uint64_t start_ns = frame->end_ns - frame->duration_ns;
    return MIN(edge_ns, start_ns > time_ns ? start_ns : frame->end_ns);
}

struct step_cell steps_cell_at(struct steps *steps, uint64_t time_ns, uint64_t *until_ns)
{
    if (time_ns < steps->last_span.start_ns || time_ns >= steps->last_span.end_ns) {
        const struct scopes *scopes = steps->scopes;
        const struct outline_frame *frame = frame_after(steps->outline, time_ns);
        struct step_cell cell = {steps_find(steps, time_ns),
                                 steps_find(steps, frame ? frame->end_ns : time_ns),
                                 cell_scopes(time_range_has(&scopes->ranges[SCOPE_ALL], time_ns),
                                             time_range_has(&scopes->ranges[SCOPE_STEADY], time_ns),
                                             time_range_has(&scopes->ordinary, time_ns))};
        steps->last_cell = cell_within(cell, cell.scopes);
        steps->last_span = (struct time_span){time_ns, next_edge_ns(steps, frame, time_ns)};
    }
    *until_ns = steps->last_span.end_ns;
    return steps->last_cell;
}

struct step_cell steps_cell_of_slice(struct steps *steps, struct time_span slice, unsigned scopes)
{
    uint64_t until_ns;
    struct step_cell last = steps_cell_at(steps, subtract_or_zero(slice.end_ns, 1), &until_ns);
    uint16_t step = steps_find(steps, slice.start_ns);
    struct step_cell cell = {step, MAX(last.frame_step, step), scopes | CELL_SLICE};
    return cell_within(cell, cell.scopes);
}

struct step_cell steps_cell_of_frame(const struct steps *steps, uint64_t end_ns, unsigned scopes)
{
    uint16_t step = steps_find(steps, end_ns);
    return cell_within((struct step_cell){step, step, scopes}, scopes);
}

uint64_t steps_round_start_ns(const struct steps *steps, size_t step)
{
    uint64_t start_ns = steps->starts_ns.items[step];
    size_t earlier =
        start_ns ? SEARCH_COUNT_UP_TO(&steps->outline->slice_ends_ns, start_ns - 1) : 0;
    uint64_t before_ns = earlier ? steps->outline->slice_ends_ns.items[earlier - 1] : 0;
    uint64_t unit_ns = NS_PER_S;

    /* A time in a gap is not moved. */
    if (gaps_find(&steps->outline->gaps, before_ns))
        before_ns = MAX(before_ns, subtract_or_zero(start_ns, NS_PER_MS));
    while (unit_ns > 1 && start_ns - start_ns % unit_ns <= before_ns)
        unit_ns /= 10;
    return start_ns - start_ns % unit_ns;
}
