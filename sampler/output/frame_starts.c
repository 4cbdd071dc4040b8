#include "sampler/output/frame_starts.h"

enum {
    FEWEST_NEIGHBOURS = 3
};

static uint64_t start_of(const struct frame_starts *frames, uint64_t frame)
{
    return frames->starts_ns[frame % KEPT_FRAME_STARTS];
}

void frame_starts_update(struct frame_starts *frames, const struct sampler_host *host,
                         uint64_t now_ns)
{
    uint64_t start_ns, known = frames->newest;
    uint64_t frame = host->frames_at(now_ns, &start_ns);
    if (frame <= known)
        return;
    frames->newest = frame;
    frames->oldest = MAX(frames->oldest, subtract_or_zero(frame, KEPT_FRAME_STARTS - 1));

    /* The runtime remembers only so many; older ones then count as having taken no time. */
    for (; frame > known && frame >= frames->oldest; frame--) {
        frames->starts_ns[frame % KEPT_FRAME_STARTS] = start_ns;
        uint64_t earlier_ns;
        if (frame - 1 > known && start_ns &&
            host->frames_at(start_ns - 1, &earlier_ns) == frame - 1)
            start_ns = earlier_ns;
    }
}

/* The frame that holds the instant just before this time. */
static uint64_t frame_before(const struct frame_starts *frames, uint64_t time_ns)
{
    uint64_t low = frames->oldest, high = frames->newest;
    while (low < high) {
        uint64_t middle = high - (high - low) / 2;
        if (start_of(frames, middle) < time_ns)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* Before the first present a program is starting up, or has no surface, which is no stall. */
static bool is_stalled(const struct frame_starts *frames, uint64_t frame, uint64_t time_ns)
{
    return frame > 0 && time_ns > start_of(frames, frame) + frames->stall_ns;
}

struct sample_piece frame_starts_last_piece(const struct frame_starts *frames, uint64_t start_ns,
                                            uint64_t end_ns)
{
    uint64_t frame = frame_before(frames, end_ns);
    struct sample_piece piece = {start_ns, frame, frames->stall_ns == 0};
    if (piece.stall)
        return piece;
    if (is_stalled(frames, frame, end_ns))
        return (struct sample_piece){MAX(start_ns, start_of(frames, frame) + frames->stall_ns),
                                     frame, true};

    for (; frame > frames->oldest && start_of(frames, frame) > start_ns; frame--) {
        if (is_stalled(frames, frame - 1, start_of(frames, frame))) {
            piece.start_ns = start_of(frames, frame);
            break;
        }
    }
    return piece;
}

uint64_t frame_starts_end_ns(const struct frame_starts *frames, uint64_t frame)
{
    return start_of(frames, frame + 1);
}

uint64_t frame_starts_length_ns(const struct frame_starts *frames, uint64_t frame, uint64_t now_ns)
{
    uint64_t end_ns = frame < frames->newest ? frame_starts_end_ns(frames, frame) : now_ns;
    return subtract_or_zero(end_ns, start_of(frames, frame));
}

bool frame_starts_is_stall(const struct frame_starts *frames, uint64_t frame, uint64_t now_ns)
{
    if (frame_starts_length_ns(frames, frame, now_ns) <= frames->stall_ns)
        return false;
    uint64_t ns[2 * HITCH_REACH + 1];
    uint64_t first = MAX(frames->oldest + 1, subtract_or_zero(frame, HITCH_REACH));
    uint64_t last = MAX(frame, MIN(frame + HITCH_REACH, frames->newest - 1));
    for (uint64_t i = first; i <= last; i++)
        ns[i - first] = frame_starts_length_ns(frames, i, now_ns);
    return last - first < FEWEST_NEIGHBOURS ||
           hitch_rule_is_hitch(ns, (size_t)(last - first + 1), (size_t)(frame - first),
                               frames->stall_ns);
}
