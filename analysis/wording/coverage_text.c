#include "analysis/wording/coverage_text.h"

#include <inttypes.h>

#include "analysis/wording/phrases.h"

enum {
    GAPS_LISTED = 3
};

static double seconds_of(uint64_t ns)
{
    return (double)ns / NS_PER_S;
}

static struct time_span range_of(const struct model *model)
{
    return (struct time_span){model->options->from_ns, model->options->to_ns};
}

static void list_gaps(struct text *text, const struct model *model, enum gap_reason reason,
                      size_t count)
{
    struct time_span range = range_of(model);
    size_t listed = 0;
    ARRAY_FOR_EACH (gap, &model->outline->gaps.all) {
        uint64_t start_ns = MAX(gap->start_ns, range.start_ns);
        uint64_t end_ns = MIN(gap->end_ns, range.end_ns);
        if (gap->reason == reason && start_ns < end_ns && listed < GAPS_LISTED)
            text_append(text, "%s%.1f to %.1f s", listed++ ? ", " : " (", seconds_of(start_ns),
                        seconds_of(end_ns));
    }
    if (count > listed)
        text_append(text, " and %zu more", count - listed);
    text_append(text, ")");
}

/* Without them, a reader would take the share of hitches in what was kept for that of the run. */
static void say_figures_not_kept(struct text *text, const struct model *model)
{
    const struct gaps *gaps = &model->outline->gaps;
    uint64_t ns = 0, frames = 0, hitches = 0, longest_ns = 0;
    ARRAY_FOR_EACH (second, &gaps->seconds) {
        if (!gaps_need_second(gaps, second) ||
            !options_include(model->options, time_span_middle_ns(second_span(second))))
            continue;
        ns += second->duration_ns;
        frames += second->frames;
        hitches += second->hitches;
        longest_ns = MAX(longest_ns, second->longest_frame_ns);
    }
    if (frames == 0)
        return;
    text_append(text, " That time ran at %.1f fps with %" PRIu64 " hitch%s, and its longest frame ",
                (double)frames / seconds_of(ns), hitches, hitches == 1 ? "" : "es");
    text_append(text, "took %s ms (--seconds).", words_ms(ms_of(longest_ns)).text);
}

void say_time_not_kept(struct text *text, const struct model *model)
{
    struct gap_summary gaps = gaps_summarise(&model->outline->gaps, GAP_NOT_KEPT, range_of(model));
    if (gaps.count == 0)
        return;
    text_append(text, "%.1f s were not kept", seconds_of(gaps.ns));
    list_gaps(text, model, GAP_NOT_KEPT, gaps.count);
    text_append(text, ".");
    say_figures_not_kept(text, model);
    text_append(text, " All other figures are of the recorded time, which --keep chooses for its "
                      "hitches, so the lows may look worse than the run was.");
}

void say_time_paused(struct text *text, const struct model *model)
{
    struct gap_summary gaps = gaps_summarise(&model->outline->gaps, GAP_PAUSED, range_of(model));
    if (gaps.count == 0)
        return;
    text_append(text, "The recording was paused for %.1f s", seconds_of(gaps.ns));
    list_gaps(text, model, GAP_PAUSED, gaps.count);
    text_append(text, ". That time is in no figure.");
}

void say_unwrapped_stages(struct text *text, const struct model *model)
{
    const struct run_info *run = model->run;
    size_t listed = 0;
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++) {
        if (!run_info_wraps(run, stage))
            text_append(text, "%s%s", listed++ ? ", " : "Not measured with --flight: the stages ",
                        stage_name(stage));
    }
    if (listed == 0)
        return;
    text_append(text, "%s. ",
                run_info_counts_draws(run) ? "" : ", and so the number and the cost of draws");
    if (samples_recent(model->samples)->count > 0)
        text_append(text, "Samples show their time as \"" UNWRAPPED_NAME "\", a part of app.");
    else
        text_append(text, "Without samples, their time counts as the program's own.");
}

void say_empty_range(struct text *text, const struct model *model)
{
    const struct gap *gap = gaps_find(&model->outline->gaps, model->options->from_ns);
    if (!gap)
        text_append(text,
                    "Nothing lies in the range that was asked for; the capture is %.1f s long.",
                    seconds_of(model->cpu->slice_start_ns));
    else if (gap->reason == GAP_PAUSED)
        text_append(text,
                    "Nothing was recorded in this time; `drawprof control resume` ends a pause.");
    else
        text_append(text, "Of this time, only the figures of each second were kept.");
}

const char *gap_reason_words(enum gap_reason reason)
{
    return reason == GAP_PAUSED ? "paused" : "not kept";
}
