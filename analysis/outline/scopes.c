#include "analysis/outline/scopes.h"

#include "common/util/search.h"

static uint64_t next_slice_start_ns(const struct outline *outline, uint64_t time_ns)
{
    if (time_ns == 0 || gaps_find(&outline->gaps, time_ns))
        return time_ns;
    size_t earlier = SEARCH_COUNT_UP_TO(&outline->slice_ends_ns, time_ns - 1);
    return earlier + 1 < outline->slice_ends_ns.count ? outline->slice_ends_ns.items[earlier]
                                                      : UINT64_MAX;
}

struct time_span scopes_snap(const struct outline *outline, struct time_span asked)
{
    return (struct time_span){next_slice_start_ns(outline, asked.start_ns),
                              next_slice_start_ns(outline, asked.end_ns)};
}

static bool is_within(struct time_span span, uint64_t time_ns)
{
    return time_ns >= span.start_ns && time_ns < span.end_ns;
}

double frames_within(const struct time_range *range, const struct outline *outline, size_t first,
                     size_t end)
{
    double frames = 0;
    for (size_t i = first; i < MIN(end, outline->frames.count); i++) {
        const struct outline_frame *frame = &outline->frames.items[i];
        uint64_t ns =
            time_range_overlap_ns(range, frame->end_ns - frame->duration_ns, frame->end_ns);
        frames += ns ? (double)ns / (double)frame->duration_ns : 0;
    }
    return frames;
}

void scopes_extend(struct scopes *scopes, const struct outline *outline, struct time_span asked)
{
    size_t first_frame = scopes->frames_seen;
    for (; scopes->frames_seen < outline->frames.count; scopes->frames_seen++) {
        const struct outline_frame *frame = &outline->frames.items[scopes->frames_seen];
        if (!frame_kind_is_steady(frame->kind) || !is_within(asked, frame->end_ns) ||
            frame->duration_ns == 0)
            continue;
        time_range_add(&scopes->ranges[SCOPE_STEADY], frame->end_ns - frame->duration_ns,
                       frame->end_ns);
        scopes->steady_frames++;
        if (frame->kind == FRAME_NORMAL) {
            time_range_add(&scopes->ordinary, frame->end_ns - frame->duration_ns, frame->end_ns);
            scopes->ordinary_frames++;
        }
    }

    /* A slice that began before the new frames is left out, so that no frame is counted twice. */
    uint64_t new_from_ns = first_frame ? outline->frames.items[first_frame - 1].end_ns : 0;
    const uint64_t *ends_ns = outline->slice_ends_ns.items;
    for (; scopes->slices_seen < outline->slice_ends_ns.count; scopes->slices_seen++) {
        size_t index = scopes->slices_seen;
        struct time_span slice = {index ? ends_ns[index - 1] : 0, ends_ns[index]};
        if (!is_within(asked, slice.start_ns) || gaps_find(&outline->gaps, slice.start_ns))
            continue;
        time_range_add(&scopes->ranges[SCOPE_ALL], slice.start_ns, slice.end_ns);
        if (slice.start_ns >= new_from_ns &&
            time_range_covers(&scopes->ranges[SCOPE_STEADY], slice.start_ns, slice.end_ns))
            time_range_add(&scopes->steady_slices, slice.start_ns, slice.end_ns);
    }
    scopes->frames_in_steady_slices +=
        frames_within(&scopes->steady_slices, outline, first_frame, SIZE_MAX);
}

bool scopes_frame_is_steady(const struct scopes *scopes, const struct outline *outline,
                            uint64_t number)
{
    size_t count = SEARCH_COUNT_UP_TO(&outline->frames, number);
    const struct outline_frame *frame = count ? &outline->frames.items[count - 1] : NULL;
    return frame && frame->number == number && scopes_is_steady(scopes, frame);
}

void scopes_finish(struct scopes *scopes)
{
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
        time_range_finish(&scopes->ranges[scope]);
    time_range_finish(&scopes->ordinary);
    time_range_finish(&scopes->steady_slices);
}
