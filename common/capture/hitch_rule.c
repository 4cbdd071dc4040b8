#include "common/capture/hitch_rule.h"

enum {
    FEWEST_NEIGHBOURS = 3,
    MOST_FRAMES = 2 * HITCH_REACH + 1,
    LONGEST_PERIOD = 6,
    FEWEST_PERIODS = 5,
};

/* Kept sorted. There are too few for anything cleverer to pay. */
struct sorted_values {
    uint64_t items[MOST_FRAMES];
    size_t count;
};

static void insert(struct sorted_values *values, uint64_t value)
{
    size_t i = values->count++;
    for (; i > 0 && values->items[i - 1] > value; i--)
        values->items[i] = values->items[i - 1];
    values->items[i] = value;
}

static uint64_t quartile(const uint64_t *sorted, size_t count, size_t quarters)
{
    return sorted[(count - 1) * quarters / 4];
}

/* The frames that are looked at, and what tells the long ones among them. */
struct frame_series {
    const uint64_t *ns;
    size_t count, index;
    uint64_t least_long_ns;
};

static bool is_long(const struct frame_series *series, size_t index)
{
    return series->ns[index] >= series->least_long_ns;
}

static uint64_t find_least_long_ns(const struct sorted_values *all)
{
    /* At least a sixth of a rhythm's frames are long, and a third short. */
    uint64_t short_ns = quartile(all->items, all->count, 1);
    uint64_t long_ns = all->items[all->count * 7 / 8];
    return MAX((short_ns + long_ns) / 2, short_ns + MAX(short_ns / 3, HITCH_MIN_EXCESS_NS / 2));
}

/* Sets `least_long_ns`. Returns the medians of the long and the short frames, or 0 for no long one.
 */
static struct rhythm split_lengths(struct frame_series *series)
{
    struct sorted_values all = {.count = 0};
    for (size_t i = 0; i < series->count; i++)
        insert(&all, series->ns[i]);
    series->least_long_ns = find_least_long_ns(&all);
    size_t shorts = 0;
    while (shorts < all.count && all.items[shorts] < series->least_long_ns)
        shorts++;
    if (shorts == 0 || shorts == all.count)
        return (struct rhythm){0};
    return (struct rhythm){.long_ns = quartile(all.items + shorts, all.count - shorts, 2),
                           .short_ns = quartile(all.items, shorts, 2)};
}

static bool has_long_frame_at(const struct frame_series *series, size_t distance)
{
    return (distance <= series->index && is_long(series, series->index - distance)) ||
           (series->index + distance < series->count && is_long(series, series->index + distance));
}

/* Long frames that freeze a picture which moves between them are a stutter, however regular. */
static bool is_stutter(const struct rhythm *rhythm, uint64_t stall_ns)
{
    return rhythm->period > 2 && rhythm->long_ns > stall_ns &&
           4 * rhythm->long_ns > 9 * rhythm->short_ns &&
           4 * (rhythm->period - 1) * rhythm->short_ns > rhythm->long_ns;
}

static struct rhythm find_rhythm(struct frame_series series, uint64_t stall_ns)
{
    if (series.count <= 2 * FEWEST_PERIODS)
        return (struct rhythm){0};
    struct rhythm rhythm = split_lengths(&series);
    if (!rhythm.long_ns)
        return (struct rhythm){0};

    struct sorted_values periods = {.count = 0};
    for (size_t i = 0, previous = SIZE_MAX; i < series.count; i++) {
        if (!is_long(&series, i))
            continue;
        if (previous != SIZE_MAX)
            insert(&periods, i - previous);
        previous = i;
    }
    if (periods.count < FEWEST_PERIODS)
        return (struct rhythm){0};

    /* Where one rate does not divide the other, the period varies by a frame. */
    size_t margin = periods.count / 5;
    uint64_t least = periods.items[margin], most = periods.items[periods.count - 1 - margin];
    uint64_t period = quartile(periods.items, periods.count, 2);
    if (least < 2 || period > LONGEST_PERIOD || most - least > (least >= 4 ? 2 : 1))
        return (struct rhythm){0};

    rhythm.period = (uint32_t)period;
    uint64_t frames = 0, cycles = 0;
    for (size_t i = margin; i < periods.count - margin; i++, cycles++)
        frames += periods.items[i];
    rhythm.mean_ns = rhythm.short_ns + (rhythm.long_ns - rhythm.short_ns) / frames * cycles;
    for (uint64_t distance = least; distance <= most; distance++)
        rhythm.is_long_frame |= has_long_frame_at(&series, (size_t)distance);
    return is_stutter(&rhythm, stall_ns) ? (struct rhythm){0} : rhythm;
}

struct rhythm hitch_rule_rhythm(const uint64_t *frames_ns, size_t count, size_t index,
                                uint64_t stall_ns)
{
    size_t first = (size_t)subtract_or_zero(index, HITCH_REACH);
    size_t end = MIN(index + HITCH_REACH + 1, count);
    /* Where a rhythm begins or ends, only one side has it. */
    const struct frame_series sides[] = {{frames_ns + first, end - first, index - first},
                                         {frames_ns + first, index + 1 - first, index - first},
                                         {frames_ns + index, end - index, 0}};
    struct rhythm found = {0};
    for (size_t i = 0; i < COUNT_OF(sides) && !found.is_long_frame; i++) {
        struct rhythm rhythm = find_rhythm(sides[i], stall_ns);
        if (!found.period || rhythm.is_long_frame)
            found = rhythm;
    }
    return found;
}

/* It is slow beside the median if it is beside more than half, which is quicker to find out. */
static bool is_slow(const uint64_t *frames_ns, size_t count, size_t index, uint64_t stall_ns)
{
    size_t first = (size_t)subtract_or_zero(index, HITCH_NEIGHBOURS);
    size_t end = MIN(index + HITCH_NEIGHBOURS + 1, count);
    size_t neighbours = end - first - 1, faster = 0;
    for (size_t i = first; i < end; i++)
        faster += frame_is_hitch(frames_ns[index], frames_ns[i], stall_ns);
    return neighbours >= FEWEST_NEIGHBOURS && faster > neighbours / 2;
}

bool hitch_rule_is_hitch(const uint64_t *frames_ns, size_t count, size_t index, uint64_t stall_ns)
{
    uint64_t ns = frames_ns[index];
    if (ns < HITCH_MIN_EXCESS_NS || !is_slow(frames_ns, count, index, stall_ns))
        return false;
    struct rhythm rhythm = hitch_rule_rhythm(frames_ns, count, index, stall_ns);
    if (rhythm.is_long_frame)
        return frame_is_hitch(ns, rhythm.long_ns, stall_ns);
    /* Where a short frame is due, one that is shorter than the long ones does not show. */
    return 4 * ns >= 3 * rhythm.long_ns;
}
