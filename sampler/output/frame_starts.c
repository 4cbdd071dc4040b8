#include "sampler/output/frame_starts.h"

static uint64_t start_of(const struct timeline *timeline, uint64_t frame)
{
    return timeline->starts_ns[frame % TIMELINE_FRAMES];
}

uint64_t timeline_newest_start_ns(const struct timeline *timeline)
{
    return start_of(timeline, timeline->newest);
}

void timeline_update(struct timeline *timeline, const struct sampler_host *host, uint64_t now_ns)
{
    uint64_t start_ns, known = timeline->newest;
    uint64_t frame = host->frames_at(now_ns, &start_ns);
    if (frame <= known)
        return;
    timeline->newest = frame;
    timeline->oldest = MAX(timeline->oldest, subtract_or_zero(frame, TIMELINE_FRAMES - 1));

    /* The core remembers only so many; older ones then count as having taken no time. */
    for (; frame > known && frame >= timeline->oldest; frame--) {
        timeline->starts_ns[frame % TIMELINE_FRAMES] = start_ns;
        uint64_t earlier_ns;
        if (frame - 1 > known && start_ns &&
            host->frames_at(start_ns - 1, &earlier_ns) == frame - 1)
            start_ns = earlier_ns;
    }
}

/* The frame that holds the instant just before this time. */
static uint64_t frame_before(const struct timeline *timeline, uint64_t time_ns)
{
    uint64_t low = timeline->oldest, high = timeline->newest;
    while (low < high) {
        uint64_t middle = high - (high - low) / 2;
        if (start_of(timeline, middle) < time_ns)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* Before the first present a program is starting up, or has no window, which is no stall. */
static bool is_stalled(const struct timeline *timeline, uint64_t frame, uint64_t time_ns)
{
    return frame > 0 && time_ns > start_of(timeline, frame) + timeline->stall_ns;
}

struct timeline_piece timeline_last_piece(const struct timeline *timeline, uint64_t start_ns,
                                          uint64_t end_ns)
{
    uint64_t frame = frame_before(timeline, end_ns);
    struct timeline_piece piece = {start_ns, frame, timeline->stall_ns == 0};
    if (piece.stall)
        return piece;
    if (is_stalled(timeline, frame, end_ns))
        return (struct timeline_piece){
            MAX(start_ns, start_of(timeline, frame) + timeline->stall_ns), frame, true};

    for (; frame > timeline->oldest && start_of(timeline, frame) > start_ns; frame--) {
        if (is_stalled(timeline, frame - 1, start_of(timeline, frame))) {
            piece.start_ns = start_of(timeline, frame);
            break;
        }
    }
    return piece;
}
