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
