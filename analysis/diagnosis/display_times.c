#include "analysis/diagnosis/display_times.h"

#include "analysis/model/percentile.h"
#include "common/util/checked_alloc.h"
#include "common/util/search.h"

/* The times are those at which a thread woke, so they are off by a part of a refresh. */
#define ON_TIME 0.2
#define MOST_FRAMES 0.8

enum {
    FEWEST_INTERVALS = 20
};

typedef ARRAY(float) interval_list;

struct shown_frame shown_frame_of(const struct model *model, const struct frame *frame,
                                  double refresh_ms)
{
    size_t count = SEARCH_COUNT_UP_TO(&model->detail->shown, frame->index);
    const struct frame_shown_record *shown = count ? &model->detail->shown.items[count - 1] : NULL;
    if (!shown || shown->frame != frame->index)
        return (struct shown_frame){NAN, NAN, NAN, NAN};
    double since_last_ms = count > 1 && shown[-1].frame + 1 == shown->frame
                               ? ms_of(subtract_or_zero(shown->shown_ns, shown[-1].shown_ns))
                               : NAN;
    double refreshes = round(since_last_ms / refresh_ms);
    return (struct shown_frame){ms_of(shown->shown_ns - shown->present_ns),
                                ms_of(subtract_or_zero(shown->shown_ns, frame_start_ns(frame))),
                                since_last_ms, refreshes < 1 ? 0 : refreshes - 1};
}

/* The middle of the shortest intervals that are common. */
static double infer_refresh_ms(interval_list *intervals)
{
    double short_ms = percentile_select(intervals->items, intervals->count, intervals->count / 10);
    size_t alike = 0;
    ARRAY_FOR_EACH (ms, intervals)
        alike += *ms < 1.4 * short_ms;
    return percentile_select(intervals->items, intervals->count, alike / 2);
}

/* On a display with a variable rate, the long intervals are no multiples of the short ones. */
static bool keeps_to(const interval_list *intervals, double refresh_ms)
{
    double counts[2] = {0}, on_time[2] = {0}; /* of the short and the long */
    ARRAY_FOR_EACH (ms, intervals) {
        double refreshes = *ms / refresh_ms;
        counts[refreshes >= 1.5]++;
        on_time[refreshes >= 1.5] +=
            refreshes > 0.5 && fabs(refreshes - round(refreshes)) < ON_TIME;
    }
    return refresh_ms > 0 && on_time[0] >= MOST_FRAMES * counts[0] &&
           on_time[1] >= MOST_FRAMES * counts[1];
}

struct display_times display_times_of(const struct model *model)
{
    struct display_times times = {.refresh_ms = NAN, .missed_refreshes = NAN, .late_frames = NAN};
    interval_list intervals = {0};
    const struct frame_table *frames = model->frames;
    uint64_t last_ns = 0;
    for (size_t i = 0; model->detail->shown.count && i < frames->count; i++) {
        const struct frame *frame = &frames->all.items[frames->first + i];
        struct shown_frame shown = shown_frame_of(model, frame, NAN);
        if (isnan(shown.since_present_ms) ||
            !time_range_has(&model->scopes->ranges[SCOPE_STEADY], frame->end_ns - 1))
            continue;
        spread_add(&times.latency_ms, shown.since_present_ms);
        last_ns = frame->end_ns;
        if (!isnan(shown.since_last_ms))
            CHECK_ALLOC(ARRAY_PUSH(&intervals, (float)shown.since_last_ms));
    }

    if (intervals.count >= FEWEST_INTERVALS) {
        double known_ms = ms_of(recent_waits_display(model->waits, last_ns).period_ns);
        times.refresh_is_inferred = !(known_ms > 0);
        double refresh_ms = times.refresh_is_inferred ? infer_refresh_ms(&intervals) : known_ms;
        times.refresh_ms = keeps_to(&intervals, refresh_ms) ? refresh_ms : NAN;
    }
    if (!isnan(times.refresh_ms)) {
        times.missed_refreshes = times.late_frames = 0;
        ARRAY_FOR_EACH (ms, &intervals) {
            double missed = fmax(round(*ms / times.refresh_ms) - 1, 0);
            times.missed_refreshes += missed;
            times.late_frames += missed > 0;
        }
    }
    ARRAY_FINISH(&intervals);
    return times;
}
