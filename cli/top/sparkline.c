#include "cli/top/sparkline.h"

#include <math.h>

#include "cli/tables/frame_rows.h"
#include "cli/ui/terminal.h"
#include "common/util/checked_alloc.h"

enum {
    ROWS = 2,
    WINDOWS_SHOWN = 10,
    LABEL_WIDTH = 9,
};

/* The worst of some frames. */
struct column {
    uint64_t start_ns, end_ns;
    double ms; /* NAN where nothing is known */
    enum style style;
};

struct sparkline {
    ARRAY(struct column) columns;
    double log_sum, count; /* of frames, or of seconds' mean frames, in ms */
};

static void add_to_scale(struct sparkline *plot, double ms)
{
    if (!(ms >= 0))
        return;
    plot->log_sum += log(ms + 1e-6);
    plot->count++;
}

static void plot_frames(struct sparkline *plot, const struct period *period, size_t width)
{
    static const enum style styles[] = {[FRAME_NORMAL] = STYLE_GOOD,
                                        [FRAME_STARTUP] = STYLE_DIM,
                                        [FRAME_HITCH] = STYLE_ALERT,
                                        [FRAME_PAUSE] = STYLE_DIM};
    const struct profile *profile = period->profile;
    const struct window *windows = profile->cpu.windows.items;
    size_t window = subtract_or_zero(period->first_window, WINDOWS_SHOWN - 1);
    while (windows[window].start_ns <
           gaps_recorded_part(&profile->outline.gaps, period->start_ns).start_ns)
        window++;
    size_t first = windows[window].first_frame, count = subtract_or_zero(period->frames_end, first);
    for (size_t i = first; i < first + count; i++)
        add_to_scale(plot, ms_of(profile->frames.all.items[i].duration_ns));

    width = MIN(count, width);
    for (size_t x = 0; x < width; x++) {
        const struct frame *frames = &profile->frames.all.items[first];
        size_t from = (uint64_t)count * x / width, to = (uint64_t)count * (x + 1) / width;
        const struct frame *worst = longest_frame(&frames[from], to - from);
        CHECK_ALLOC(ARRAY_PUSH(&plot->columns,
                               (struct column){frame_start_ns(&frames[from]), frames[to - 1].end_ns,
                                               ms_of(worst->duration_ns), styles[worst->kind]}));
    }
}

/* A second is dim if it was not kept. */
static void plot_seconds(struct sparkline *plot, const second_rows *rows, struct time_span span,
                         size_t width)
{
    uint64_t step_ns = (span.end_ns - span.start_ns) / MAX(width, 1) + 1;
    for (size_t x = 0; x < width; x++)
        CHECK_ALLOC(
            ARRAY_PUSH(&plot->columns, (struct column){span.start_ns + x * step_ns,
                                                       span.start_ns + (x + 1) * step_ns, NAN}));
    ARRAY_FOR_EACH (row, rows) {
        if (row->end_ns <= span.start_ns || row->start_ns >= span.end_ns || isnan(row->frames))
            continue;
        add_to_scale(plot, row->frame_ms);
        size_t first =
            (size_t)(subtract_or_zero(row->start_ns + step_ns / 2, span.start_ns) / step_ns);
        size_t end =
            (size_t)((MIN(row->end_ns, span.end_ns) + step_ns / 2 - span.start_ns) / step_ns);
        for (size_t x = MIN(first, width - 1); x < MIN(MAX(end, first + 1), width); x++) {
            struct column *column = &plot->columns.items[x];
            if (column->ms >= fmax(row->longest_ms, 0))
                continue;
            column->ms = fmax(row->longest_ms, 0);
            column->style = row->gap ? STYLE_DIM : row->hitches > 0 ? STYLE_ALERT : STYLE_GOOD;
        }
    }
}

static const char *level_block(long eighths)
{
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const letters[] = {" ", "_", "_", ".", "-", "-", "=", "=", "#"};
    return (terminal_is_utf8() ? blocks : letters)[MIN(MAX(eighths, 0), 8)];
}

/* The scale ignores hitches, which run into the top. */
static void draw(const struct sparkline *plot, const struct marks *marks, struct canvas *canvas)
{
    double top_ms = plot->count > 0 ? 2.5 * exp(plot->log_sum / plot->count) : NAN;
    for (int row = 0; row < ROWS; row++) {
        struct canvas_line line = canvas_new_line(canvas);
        line_put(&line, STYLE_DIM, "%5s ms", row ? "0" : format_figure(top_ms).text);
        line.x = LABEL_WIDTH;
        ARRAY_FOR_EACH (column, &plot->columns) {
            long level =
                column->ms > 0 ? MAX(lround(fmin(column->ms / top_ms, 1) * 8 * ROWS), 1) : 0;
            if (row == 0 && marks_between(marks, column->start_ns + 1, column->end_ns))
                line_put(&line, column->style == STYLE_ALERT ? STYLE_ALERT : STYLE_BOLD, "M");
            else
                line_put(&line, column->style, "%s", level_block(level - 8L * (ROWS - 1 - row)));
        }
    }
}

void sparkline_draw(const struct tail_period *shown, struct canvas *canvas)
{
    const struct period *period = &shown->period;
    const struct outline *outline = &period->profile->outline;
    size_t width = (size_t)MAX(canvas->width - LABEL_WIDTH, 0);
    struct sparkline plot = {0};
    if (period->gap)
        plot_seconds(
            &plot, &shown->rows,
            (struct time_span){subtract_or_zero(period->end_ns, width * NS_PER_S), period->end_ns},
            (size_t)MIN(width, period->end_ns / NS_PER_S + 1));
    else if (period->is_whole && outline->gaps.all.count > 0)
        plot_seconds(&plot, &shown->rows, (struct time_span){period->start_ns, period->end_ns},
                     width);
    else
        plot_frames(&plot, period, width);
    draw(&plot, &outline->marks, canvas);
    ARRAY_FINISH(&plot.columns);
}
