#include "cli/tables/second_rows.h"

#include "common/util/checked_alloc.h"
#include "common/util/search.h"

static struct second_row row_of_window(const struct profile *profile, size_t index)
{
    const struct window *window = &profile->cpu.windows.items[index];
    struct second_row row = {window->start_ns,
                             window->end_ns,
                             .window = index,
                             .frames = (double)window->frame_count,
                             .frame_ms = spread_mean(&window->frame_ms),
                             .longest_ms = window->frame_ms.count ? window->frame_ms.max : NAN,
                             .cpu_ms = spread_mean(&window->cpu_ms),
                             .gpu_ms = spread_mean(&window->gpu_ms)};
    row.fps = ratio_of(row.frames, second_row_seconds(&row));
    for (size_t i = 0; i < window->frame_count; i++)
        row.hitches += profile->frames.all.items[window->first_frame + i].kind == FRAME_HITCH;
    return row;
}

/* The frames that end in a second need not fill it, so their mean is only near what it gives. */
static struct second_row row_of_second(const struct gap *gap, const struct second_record *second)
{
    struct time_span span = second_span(second);
    struct second_row row = {span.start_ns,
                             span.end_ns,
                             gap,
                             .frames = second->frames,
                             .longest_ms = second->frames ? ms_of(second->longest_frame_ns) : NAN,
                             .cpu_ms = ms_of(second->cpu_ns),
                             .gpu_ms = ms_of(second->gpu_ns),
                             .hitches = second->hitches};
    row.fps = ratio_of(row.frames, second_row_seconds(&row));
    row.frame_ms = fmin(ratio_of(1000, row.fps), row.longest_ms);
    return row;
}

static void add_gap(second_rows *rows, const struct profile *profile, const struct gap *gap)
{
    const struct gaps *gaps = &profile->outline.gaps;
    struct time_span span = profile_clip(profile, (struct time_span){gap->start_ns, gap->end_ns});
    if (span.start_ns >= span.end_ns)
        return;
    size_t count = rows->count;
    for (size_t i = SEARCH_COUNT_UP_TO(&gaps->seconds, span.start_ns);
         gap->reason == GAP_NOT_KEPT && i < gaps->seconds.count; i++) {
        uint64_t middle_ns = time_span_middle_ns(second_span(&gaps->seconds.items[i]));
        if (middle_ns >= span.end_ns)
            break;
        if (middle_ns >= span.start_ns)
            CHECK_ALLOC(ARRAY_PUSH(rows, row_of_second(gap, &gaps->seconds.items[i])));
    }
    if (rows->count == count)
        CHECK_ALLOC(ARRAY_PUSH(rows, (struct second_row){span.start_ns, span.end_ns, gap, 0, NAN,
                                                         NAN, NAN, NAN, NAN, NAN, NAN}));
}

second_rows second_rows_of(const struct profile *profile, size_t window_count)
{
    second_rows rows = {0};
    size_t next = 0;
    ARRAY_FOR_EACH (gap, &profile->outline.gaps.all) {
        for (; next < window_count && profile->cpu.windows.items[next].start_ns < gap->start_ns;
             next++)
            CHECK_ALLOC(ARRAY_PUSH(&rows, row_of_window(profile, next)));
        add_gap(&rows, profile, gap);
    }
    for (; next < window_count; next++)
        CHECK_ALLOC(ARRAY_PUSH(&rows, row_of_window(profile, next)));
    return rows;
}

const char *second_row_state(const struct second_row *row)
{
    return row->gap ? gap_reason_name(row->gap->reason) : "recorded";
}
