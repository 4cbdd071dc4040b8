#include "analysis/diagnosis/usual_frames.h"

#include "analysis/model/percentile.h"

enum {
    FEWEST_NEIGHBOURS = 3,
    FURTHEST_NEIGHBOUR = 4 * HITCH_NEIGHBOURS,
};

#define NEAR 1.5 /* times */
#define NEAR_MS 0.5

static bool is_usual(const struct outline_frame *frame, bool with_gaps)
{
    return frame->kind == FRAME_NORMAL && (with_gaps || !frame->awaits_change);
}

static struct usual_frames find_neighbours(const struct model *model, size_t index, bool with_gaps)
{
    const struct outline_frame *outline = model->outline->frames.items;
    size_t first = index, oldest = (size_t)subtract_or_zero(index, FURTHEST_NEIGHBOUR);
    for (size_t found = 0; first > oldest && outline_same_part(model->outline, first - 1, index) &&
                           found < HITCH_NEIGHBOURS;)
        found += is_usual(&outline[--first], with_gaps);

    struct usual_frames usual = {0};
    size_t end = MIN(index + FURTHEST_NEIGHBOUR + 1, model->frames->all.count);
    for (size_t i = first, later = 0; i < end && later < HITCH_NEIGHBOURS; i++) {
        if (i == index || !outline_same_part(model->outline, i, index) ||
            !is_usual(&outline[i], with_gaps))
            continue;
        usual.items[usual.count++] = &model->frames->all.items[i];
        later += i > index;
    }
    return usual;
}

static double ms_at_rank(const struct usual_frames *usual, size_t rank)
{
    float times_ms[COUNT_OF(usual->items)];
    for (size_t i = 0; i < usual->count; i++)
        times_ms[i] = (float)ms_of(usual->items[i]->duration_ns);
    return usual->count ? percentile_select(times_ms, usual->count, rank) : 0;
}

static double find_usual_ms(const struct model *model, size_t index,
                            const struct usual_frames *neighbours)
{
    const struct outline_frame *frame = &model->outline->frames.items[index];
    struct rhythm rhythm = {0};
    if (is_usual(frame, false) || frame->kind == FRAME_HITCH)
        rhythm = outline_rhythm_at(model->outline, index);
    if (rhythm.period) {
        bool is_long = frame->kind == FRAME_HITCH
                           ? rhythm.is_long_frame
                           : 2 * frame->duration_ns >= rhythm.long_ns + rhythm.short_ns;
        return ms_of(is_long ? rhythm.long_ns : rhythm.short_ns);
    }

    double median_ms = ms_at_rank(neighbours, neighbours->count / 2);
    if (frame->kind != FRAME_HITCH)
        return neighbours->count < FEWEST_NEIGHBOURS ? NAN : median_ms;
    /* Close to a step up, the median may be that of the slower side. */
    return median_ms < ms_of(frame->duration_ns) ? median_ms : ms_at_rank(neighbours, 0);
}

struct usual_frames usual_frames_around(const struct model *model, size_t index, uint64_t left_out)
{
    struct usual_frames usual =
        find_neighbours(model, index, model->outline->frames.items[index].awaits_change);
    if (usual.count < FEWEST_NEIGHBOURS)
        usual = find_neighbours(model, index, true);
    usual.ms = find_usual_ms(model, index, &usual);

    /* Those on the other side of a change of scene are as far from normal as a hitch is. */
    size_t kept = 0;
    for (size_t i = 0; i < usual.count; i++) {
        double ms = ms_of(usual.items[i]->duration_ns);
        if (usual.items[i]->index != left_out && ms <= NEAR * usual.ms + NEAR_MS &&
            NEAR * ms + NEAR_MS >= usual.ms)
            usual.items[kept++] = usual.items[i];
    }
    usual.count = kept;
    return usual;
}
