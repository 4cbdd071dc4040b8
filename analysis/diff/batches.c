#include "analysis/diff/batches.h"

#include "analysis/model/units.h"
#include "common/util/checked_alloc.h"
#include "common/util/search.h"

static void add_frame(struct batches *batches, uint64_t start_ns, uint64_t end_ns, size_t index)
{
    CHECK_ALLOC(ARRAY_PUSH(&batches->frames, (struct counted_frame){start_ns, end_ns, index}));
    time_range_add(&batches->range, start_ns, end_ns);
}

static void add_slices(struct batches *batches, const struct outline *outline)
{
    uint64_t start_ns = 0;
    ARRAY_FOR_EACH (end_ns, &outline->slice_ends_ns) {
        if (*end_ns > start_ns && !gaps_find(&outline->gaps, start_ns))
            add_frame(batches, start_ns, *end_ns, 0);
        start_ns = *end_ns;
    }
}

/* Batches hold whole pairs of frames, since many programs work only in every other one. */
static void cut(struct batches *batches)
{
    size_t total = batches->frames.count, step = total >= COST_BATCHES ? 2 : 1;
    batches->count = MIN(total / step, COST_BATCHES);
    for (size_t i = 0; i < batches->count; i++)
        batches->starts[i] = (size_t)((uint64_t)(total / step) * i / batches->count) * step;
    batches->starts[batches->count] = total;
}

void batches_init(struct batches *batches, const struct outline *outline,
                  const struct scopes *scopes)
{
    *batches = (struct batches){0};
    for (size_t i = 0; i < outline->frames.count; i++) {
        const struct outline_frame *frame = &outline->frames.items[i];
        if (!scopes_is_steady(scopes, frame))
            continue;
        add_frame(batches, frame->end_ns - frame->duration_ns, frame->end_ns, i);
        CHECK_ALLOC(ARRAY_PUSH(&batches->numbers, frame->number));
    }
    batches->has_frames = batches->frames.count > 0;
    if (!batches->has_frames)
        add_slices(batches, outline);
    cut(batches);
}

void batches_finish(struct batches *batches)
{
    time_range_finish(&batches->range);
    ARRAY_FINISH(&batches->frames);
    ARRAY_FINISH(&batches->numbers);
}

static uint64_t start_of(const struct batches *batches, size_t batch)
{
    return batches->frames.items[batches->starts[batch]].start_ns;
}

static uint64_t end_of(const struct batches *batches, size_t batch)
{
    return batches->frames.items[batches->starts[batch + 1] - 1].end_ns;
}

size_t batch_at(const struct batches *batches, uint64_t time_ns)
{
    size_t batch = 0;
    while (batch + 1 < batches->count && start_of(batches, batch + 1) <= time_ns)
        batch++;
    return batch;
}

size_t batch_of_frame(const struct batches *batches, uint64_t number)
{
    size_t count = SEARCH_COUNT_UP_TO(&batches->numbers, number);
    if (count == 0 || batches->numbers.items[count - 1] != number)
        return COST_BATCHES;
    size_t batch = 0;
    while (batches->starts[batch + 1] < count)
        batch++;
    return batch;
}

static double frames_until(const struct batches *batches, uint64_t time_ns)
{
    size_t count = SEARCH_COUNT_UP_TO(&batches->frames, time_ns);
    if (count == 0)
        return 0;
    const struct counted_frame *frame = &batches->frames.items[count - 1];
    return (double)count - (double)subtract_or_zero(frame->end_ns, time_ns) /
                               (double)MAX(frame->end_ns - frame->start_ns, 1);
}

double batches_counted_frames(const struct batches *batches, uint64_t start_ns, uint64_t end_ns)
{
    return fmax(frames_until(batches, end_ns) - frames_until(batches, start_ns), 0);
}

void batches_spread(const struct batches *batches, uint64_t start_ns, uint64_t end_ns,
                    double weight, double ms[COST_BATCHES])
{
    for (size_t batch = batch_at(batches, start_ns);
         batch < batches->count && start_of(batches, batch) < end_ns; batch++)
        ms[batch] += weight * ms_of(time_range_overlap_ns(&batches->range,
                                                          MAX(start_ns, start_of(batches, batch)),
                                                          MIN(end_ns, end_of(batches, batch))));
}

void batches_cover(const struct batches *batches, uint64_t start_ns, uint64_t end_ns,
                   struct batch_coverage *coverage)
{
    batches_spread(batches, start_ns, end_ns, (double)NS_PER_MS / NS_PER_S, coverage->seconds);
    for (size_t batch = batch_at(batches, start_ns);
         batch < batches->count && start_of(batches, batch) < end_ns; batch++)
        coverage->frames[batch] += batches_counted_frames(
            batches, MAX(start_ns, start_of(batches, batch)), MIN(end_ns, end_of(batches, batch)));
}
