#include "analysis/diagnosis/slow_frames.h"

#include <math.h>

#include "analysis/model/percentile.h"

enum {
    FEWEST_NEIGHBOURS = 3
};

struct neighbours neighbours_of(const struct frame_table *frames, size_t place)
{
    size_t first = (size_t)subtract_or_zero(place, HITCH_NEIGHBOURS);
    return (struct neighbours){first + (frames->all.items[first].index == 0),
                               MIN(place + HITCH_NEIGHBOURS + 1, frames->all.count)};
}

double neighbours_median_ms(const struct frame_table *frames, size_t place)
{
    float times_ms[2 * HITCH_NEIGHBOURS];
    size_t count = 0;
    struct neighbours around = neighbours_of(frames, place);
    for (size_t i = around.first; i < around.end; i++) {
        if (i != place)
            times_ms[count++] = (float)ms_of(frames->all.items[i].duration_ns);
    }
    return count < FEWEST_NEIGHBOURS ? NAN : percentile_select(times_ms, count, count / 2);
}

/* It is slow beside the median if it is beside more than half, which is quicker to find out. */
bool neighbours_find_slow(const struct frame_table *frames, size_t place, uint64_t stall_ns)
{
    uint64_t ns = frames->all.items[place].duration_ns;
    if (ns < HITCH_MIN_EXCESS_NS)
        return false;
    size_t count = 0, faster = 0;
    struct neighbours around = neighbours_of(frames, place);
    for (size_t i = around.first; i < around.end; i++) {
        count += i != place;
        faster += frame_is_hitch(ns, frames->all.items[i].duration_ns, stall_ns);
    }
    return count >= FEWEST_NEIGHBOURS && faster > count / 2;
}
