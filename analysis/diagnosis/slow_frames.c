#include "analysis/diagnosis/slow_frames.h"

#include "analysis/model/percentile.h"

enum {
    FEWEST_NEIGHBOURS = 3
};

struct neighbours neighbours_of(const struct frame_table *frames, size_t index)
{
    size_t first = (size_t)subtract_or_zero(index, HITCH_NEIGHBOURS);
    return (struct neighbours){first + (frames->all.items[first].index == 0),
                               MIN(index + HITCH_NEIGHBOURS + 1, frames->all.count)};
}

double neighbours_median_ms(const struct frame_table *frames, size_t index)
{
    float times_ms[2 * HITCH_NEIGHBOURS];
    size_t count = 0;
    struct neighbours around = neighbours_of(frames, index);
    for (size_t i = around.first; i < around.end; i++) {
        if (i != index)
            times_ms[count++] = (float)ms_of(frames->all.items[i].duration_ns);
    }
    return count < FEWEST_NEIGHBOURS ? NAN : percentile_select(times_ms, count, count / 2);
}

/* It is slow beside the median if it is beside more than half, which is quicker to find out. */
static bool is_slow(const struct frame_table *frames, size_t index, uint64_t stall_ns)
{
    uint64_t ns = frames->all.items[index].duration_ns;
    if (ns < HITCH_MIN_EXCESS_NS)
        return false;
    size_t count = 0, faster = 0;
    struct neighbours around = neighbours_of(frames, index);
    for (size_t i = around.first; i < around.end; i++) {
        count += i != index;
        faster += frame_is_hitch(ns, frames->all.items[i].duration_ns, stall_ns);
    }
    return count >= FEWEST_NEIGHBOURS && faster > count / 2;
}

/* Start-up goes on while every frame is slow, or the next one is. */
enum frame_kind frame_classify(const struct frame_table *frames, size_t index, uint64_t stall_ns)
{
    if (frames->all.items[index].index == 0)
        return FRAME_STARTUP;
    bool follows_startup =
        index > 0 && index < HITCH_NEIGHBOURS && frames->all.items[index - 1].kind == FRAME_STARTUP;
    if (is_slow(frames, index, stall_ns))
        return follows_startup ? FRAME_STARTUP : FRAME_HITCH;
    if (follows_startup && index + 1 < frames->all.count && is_slow(frames, index + 1, stall_ns))
        return FRAME_STARTUP;
    return FRAME_NORMAL;
}
