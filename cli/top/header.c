#include "cli/top/header.h"

#include <math.h>

#include "cli/top/sparkline.h"
#include "cli/ui/format.h"
#include "common/util/search.h"

enum {
    LONGEST_PROGRAM_NAME = 24,
    LONGEST_BAR = 40,
};

static void put_state(const struct capture_tail *tail, struct canvas_line *line)
{
    switch (tail->state) {
    case PROGRAM_BEING_READ:
        line_put(line, STYLE_PLAIN, "reading %.0f%%",
                 fmin(100, 100 * (double)tail->reader.offset / (double)tail->status.size));
        break;
    case PROGRAM_HANGS:
        line_put(line, tail->profile.outline.ends_frozen ? STYLE_ALERT : STYLE_PLAIN,
                 "%s: no frame for %.0f s",
                 tail->profile.outline.ends_frozen ? "hangs"
                 : tail->profile.outline.ends_idle ? "idle"
                                                   : "slow",
                 tail->idle_s);
        break;
    case PROGRAM_PAUSED:
        line_put(line, STYLE_PLAIN, "recording paused");
        break;
    case PROGRAM_STOPPED:
        line_put(line, STYLE_ALERT, "stopped or hangs: silent for %.0f s", tail->idle_s);
        break;
    case PROGRAM_ENDED:
        line_put(line, STYLE_PLAIN, "%s",
                 tail->profile.run.end.reason == END_SIZE_LIMIT ? "capture ended at --max-mb"
                                                                : "ended");
        break;
    case PROGRAM_CUT_OFF:
        line_put(line, STYLE_ALERT, "ended: %s",
                 tail->profile.damaged_at ? "capture damaged"
                 : tail->source.is_pipe   ? "capture cut off"
                                          : "killed or crashed");
        break;
    default:
        line_put(line, STYLE_GOOD, "running");
    }
}

void header_draw_title(const struct capture_tail *tail, const struct period *period, bool paused,
                       struct canvas *canvas)
{
    struct canvas_line line = canvas_new_line(canvas);
    if (tail->state == PROGRAM_AWAITED) {
        line_put(&line, STYLE_BOLD, "Waiting for a program to start");
        line = canvas_new_line(canvas);
        line_wrap(&line, 0, 4, STYLE_DIM, tail->problem);
        return;
    }

    struct formatted time = {""};
    if (period && period->is_whole && profile_has_gaps(&tail->profile))
        time =
            format_text(" whole run, %s of %s s recorded",
                        format_figure(profile_recorded_seconds(&tail->profile)).text,
                        format_figure((double)(period->end_ns - period->start_ns) / NS_PER_S).text);
    else if (period && period->is_whole)
        time =
            format_text(" whole run, %s s",
                        format_figure((double)(period->end_ns - period->start_ns) / NS_PER_S).text);
    else if (period)
        time = format_text(" %.1f to %.1f s", (double)period->start_ns / NS_PER_S,
                           (double)period->end_ns / NS_PER_S);
    line_put_right(&line, 0, STYLE_PLAIN, time.text);
    if (paused)
        line_put_right(&line, 0, STYLE_CHOSEN, " paused ");

    int end = line.end;
    line.end = MIN(end, LONGEST_PROGRAM_NAME);
    line_put(&line, STYLE_BOLD, "%s", run_info_program(&tail->profile.run));
    line.end = end;
    line_put(&line, STYLE_DIM, "  pid %u  ", tail->profile.run.process.pid);
    put_state(tail, &line);
}

/* The freeze that the capture ends in, if the period reaches into it. */
static const struct hitch *freeze_in(const struct period *period)
{
    const struct profile *profile = period->profile;
    return period->is_whole || period->end_ns > profile->outline.tail.start_ns
               ? hitches_freeze(&profile->hitches)
               : NULL;
}

static void draw_rates(const struct period *period, struct canvas *canvas)
{
    const struct profile *profile = period->profile;
    struct canvas_line line = canvas_new_line(canvas);
    for (int kind = 0; kind < DROP_KIND_COUNT; kind++) {
        if (kind != DROP_LOG_LINES && profile->run.drops[kind] && line.end == canvas->width)
            line_put_right(&line, 0, STYLE_ALERT, " data dropped: see Notes");
    }
    if (!header_has_frames(profile)) {
        line_put(&line, STYLE_DIM, "No frames: nothing was presented.");
        return;
    }

    line_put(&line, STYLE_BOLD, "%s fps", format_figure(period->fps).text);
    line_put(&line, STYLE_DIM, "   frame ");
    line_put(&line, STYLE_PLAIN, "%s ms", format_figure(spread_mean(&period->frame_ms)).text);
    line_put(&line, STYLE_DIM, "   max ");
    line_put(&line, STYLE_PLAIN, "%s ms",
             format_figure(period->frame_ms.count ? period->frame_ms.max : NAN).text);
    size_t hitches = 0;
    ARRAY_FOR_EACH (hitch, &profile->hitches.all)
        hitches += hitch->end_ns <= period->end_ns || hitch == freeze_in(period);
    line_put(&line, STYLE_DIM, "   hitches ");
    line_put(&line, hitches ? STYLE_ALERT : STYLE_DIM, "%s", format_count((double)hitches).text);

    size_t marks = SEARCH_COUNT_UP_TO(&profile->outline.marks.all,
                                      period->is_whole ? UINT64_MAX : period->end_ns);
    if (marks) {
        line_put(&line, STYLE_DIM, "   marks ");
        line_put(&line, STYLE_PLAIN, "%s", format_count((double)marks).text);
    }

    uint64_t paused_ns = 0;
    ARRAY_FOR_EACH (pause, &profile->outline.pauses)
        paused_ns += subtract_or_zero(MIN(pause->end_ns, period->end_ns),
                                      MAX(pause->start_ns, period->start_ns));
    if (paused_ns) {
        line_put(&line, STYLE_DIM, "   pauses ");
        line_put(&line, STYLE_PLAIN, "%s s", format_figure((double)paused_ns / NS_PER_S).text);
    }
}

static void put_time_bar(struct canvas_line line, const char *name, enum style style, double ms,
                         double frame_ms)
{
    line_put(&line, STYLE_BOLD, "%s ", name);
    if (isnan(ms)) {
        line_put(&line, STYLE_DIM, "not measured");
        return;
    }
    line_put(&line, STYLE_PLAIN, "%4s ms %4s ", format_figure(ms).text,
             format_percent(ratio_of(ms, frame_ms)).text);
    int columns = MIN(line.end - line.x - 2, LONGEST_BAR);
    if (columns > 0) {
        line_put(&line, STYLE_DIM, "[");
        line_put(&line, style, "%s", format_bar(ratio_of(ms, frame_ms), columns).text);
        line_put(&line, STYLE_DIM, "]");
    }
}

static void draw_time_bars(const struct period *period, struct canvas *canvas)
{
    struct canvas_line cpu = canvas_new_line(canvas), gpu = cpu;
    cpu.end = canvas->width / 2 - 1;
    gpu.x = canvas->width / 2 + 1;
    put_time_bar(cpu, "CPU", STYLE_CPU, spread_mean(&period->cpu_ms),
                 spread_mean(&period->frame_ms));
    put_time_bar(gpu, "GPU", STYLE_GPU, spread_mean(&period->gpu_ms),
                 spread_mean(&period->frame_ms));
}

static void draw_verdict(const struct period *period, int lines, struct canvas *canvas)
{
    struct canvas_line line = canvas_new_line(canvas);
    const struct verdict *verdict = period->verdict;
    const struct hitch *freeze = freeze_in(period);
    if (freeze) {
        line_put(&line, STYLE_ALERT, "Frozen for %s s  ", format_figure(freeze->ms / 1000).text);
        line_wrap(&line, 2, lines - 1, STYLE_PLAIN, freeze->evidence);
    }
    if (period->gap && !freeze) {
        bool is_paused = period->gap->reason == GAP_PAUSED;
        line_put(&line, STYLE_BOLD, "%s  ", is_paused ? "Recording paused" : "Not kept");
        line_wrap(&line, 2, lines - 1, STYLE_PLAIN,
                  format_text("From %.1f to %.1f s. %s", (double)period->gap->start_ns / NS_PER_S,
                              (double)period->gap->end_ns / NS_PER_S,
                              is_paused ? "Nothing is known of that time."
                                        : "Only the figures of each second stay.")
                      .text);
    }
    if (freeze || !verdict)
        return;
    line_put(&line, STYLE_BOLD, "%s  ", bound_title(verdict->bound));
    /* The path comes first, since the lines may not hold all. */
    struct path_line path = path_line_of(&verdict->path);
    char bytes[sizeof path.text + sizeof verdict->evidence];
    struct text both = TEXT_IN(bytes);
    text_append(&both, "%s%s%s", path.text, path.text[0] ? " " : "", verdict->evidence);
    line_wrap(&line, 2, lines - 1, STYLE_PLAIN, bytes);
}

void header_draw_figures(const struct tail_period *shown, int verdict_lines, struct canvas *canvas)
{
    const struct period *period = &shown->period;
    draw_rates(period, canvas);
    if (!header_has_frames(period->profile))
        return;
    sparkline_draw(shown, canvas);
    if (period->frame_ms.count > 0) {
        draw_time_bars(period, canvas);
    } else {
        struct canvas_line line = canvas_new_line(canvas);
        line_put(&line, STYLE_DIM, "No frame was timed in this stretch.");
    }
    draw_verdict(period, verdict_lines, canvas);
}
