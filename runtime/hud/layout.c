#include "runtime/hud/layout.h"

#include <inttypes.h>
#include <string.h>

#include "common/util/text.h"
#include "runtime/hud/font.h"

enum {
    LEFT = 4,
    RIGHT = PICTURE_WIDTH - LEFT,
    COLUMNS = (RIGHT - LEFT) / FONT_ADVANCE,
    LINE_HEIGHT = FONT_HEIGHT + 1,
    NUMBER_COLUMNS = 4,
    NUMBER_PITCH = (NUMBER_COLUMNS + 1) * FONT_ADVANCE,
    NAME_COLUMNS = COLUMNS - 3 * (NUMBER_COLUMNS + 1),

    RATES_TOP = 4,
    GRAPH_TOP = 25,
    GRAPH_HEIGHT = 34,
    LOADS_TOP = 63,
    LOAD_WIDTH = 92,
    LIMIT_TOP = 80,
    STAGES_TOP = 102,
};

_Static_assert(RIGHT - LEFT == FIGURES_GRAPH_FRAMES, "a frame is one column of the graph");

/* At most NUMBER_COLUMNS characters. */
struct number {
    char text[24];
};

/* Without printf's %f, which would follow the program's locale. */
static struct number number_from_millionths(uint64_t value)
{
    struct number number;
    struct text text = TEXT_IN(number.text);
    uint64_t hundredths = (value + 5000) / 10000, tenths = (value + 50000) / 100000;
    uint64_t whole = (value + 500000) / 1000000;
    if (value == NOT_MEASURED)
        text_append(&text, "-");
    else if (hundredths < 1000)
        text_append(&text, "%" PRIu64 ".%02" PRIu64, hundredths / 100, hundredths % 100);
    else if (tenths < 1000)
        text_append(&text, "%" PRIu64 ".%" PRIu64, tenths / 10, tenths % 10);
    else if (whole < 10000)
        text_append(&text, "%" PRIu64, whole);
    else if (whole < 1000000)
        text_append(&text, "%" PRIu64 "k", whole / 1000);
    else
        text_append(&text, ">1M");
    return number;
}

static struct number milliseconds(uint64_t ns)
{
    return number_from_millionths(ns);
}

static struct number per_second(uint64_t ns)
{
    return number_from_millionths(ns == NOT_MEASURED ? ns : NS_PER_S * 1000000 / MAX(ns, 1));
}

static int write_from(struct picture *picture, int x, int y, enum ink ink, const char *text)
{
    return picture_write(picture, (struct pen){x, y, ink, 1}, text, COLUMNS);
}

/* For drawprof's own words, which are ASCII. */
static void write_until(struct picture *picture, int x, int y, enum ink ink, const char *text)
{
    write_from(picture, x + 1 - (int)strlen(text) * FONT_ADVANCE, y, ink, text);
}

/* The part of `length` that stands for `ns`, if all of it stands for `whole_ns`. */
static int share_of(int length, uint64_t ns, uint64_t whole_ns)
{
    if (ns == NOT_MEASURED || whole_ns == NOT_MEASURED)
        return 0;
    return ns >= whole_ns ? length : (int)((ns * length + whole_ns / 2) / MAX(whole_ns, 1));
}

static void draw_rate(struct picture *picture, int y, const char *label, struct number number,
                      const char *unit)
{
    int unit_x = RIGHT - 3 * FONT_ADVANCE + 1;
    write_until(picture, unit_x - NUMBER_PITCH - FONT_ADVANCE, y, INK_LABEL, label);
    write_until(picture, unit_x - FONT_ADVANCE, y, INK_TEXT, number.text);
    write_from(picture, unit_x, y, INK_LABEL, unit);
}

static void draw_rates(struct picture *picture, const struct figures *figures)
{
    int x = picture_write(picture, (struct pen){LEFT, RATES_TOP + 2, INK_TEXT, 2},
                          per_second(figures->frame_ns).text, NUMBER_COLUMNS);
    write_from(picture, x + 3, RATES_TOP + 9, INK_LABEL, "fps");
    draw_rate(picture, RATES_TOP, "1% low", per_second(figures->slowest_ns), "fps");
    draw_rate(picture, RATES_TOP + LINE_HEIGHT, "frame", milliseconds(figures->frame_ns), "ms");
}

/* Ordinary frames stay in the lower two thirds, and a hitch does not flatten them. */
static uint64_t graph_ceiling_ms(const struct figures *figures)
{
    /* Each frame weighs as much as it lasts, so that the long ones of a rhythm fit. */
    double sum_ms = 0, sum_of_squares = 0;
    for (size_t i = 0; i < figures->bar_count; i++) {
        double ms = figures->bars[i].is_hitch ? 0 : (double)figures->bars[i].ns / NS_PER_MS;
        sum_ms += ms;
        sum_of_squares += ms * ms;
    }
    uint64_t ceiling_ms = 1;
    while ((double)ceiling_ms * sum_ms * 2 < sum_of_squares * 3)
        ceiling_ms = ceiling_ms == 2 ? 5 : ceiling_ms * 2;
    return ceiling_ms;
}

static void draw_graph(struct picture *picture, const struct figures *figures)
{
    uint64_t ceiling_ms = graph_ceiling_ms(figures);
    picture_fill(picture, (struct box){LEFT, GRAPH_TOP, RIGHT - LEFT, GRAPH_HEIGHT}, INK_WELL);
    picture_fill(picture, (struct box){LEFT, GRAPH_TOP + GRAPH_HEIGHT / 2, RIGHT - LEFT, 1},
                 INK_SHARE);

    int x = RIGHT - (int)figures->bar_count;
    for (const struct frame_bar *bar = figures->bars; x < RIGHT; bar++, x++) {
        int height = MAX(share_of(GRAPH_HEIGHT, bar->ns, ceiling_ms * NS_PER_MS), 1);
        picture_fill(picture, (struct box){x, GRAPH_TOP + GRAPH_HEIGHT - height, 1, height},
                     bar->is_hitch ? INK_HITCH : INK_FRAME);
        /* Colour alone would not tell everyone. */
        if (bar->is_hitch)
            picture_fill(picture, (struct box){x - 1, GRAPH_TOP - 1, 3, 3}, INK_HITCH);
    }

    char label[32];
    struct text text = TEXT_IN(label);
    text_append(&text, "%" PRIu64 " ms", ceiling_ms);
    picture_fill(picture, (struct box){LEFT, GRAPH_TOP + 2, (int)text.length * FONT_ADVANCE + 2, 8},
                 INK_WELL);
    write_from(picture, LEFT + 1, GRAPH_TOP + 2, INK_LABEL, label);
}

/* The bar is the share of the frame. */
static void draw_load(struct picture *picture, int x, enum ink ink, const char *name, uint64_t ns,
                      uint64_t frame_ns)
{
    write_from(picture, x, LOADS_TOP, ink, name);
    if (ns == NOT_MEASURED) {
        write_until(picture, x + LOAD_WIDTH, LOADS_TOP, INK_LABEL, "not timed");
    } else {
        write_until(picture, x + LOAD_WIDTH - 3 * FONT_ADVANCE, LOADS_TOP, INK_TEXT,
                    milliseconds(ns).text);
        write_until(picture, x + LOAD_WIDTH, LOADS_TOP, INK_LABEL, "ms");
    }
    struct box bar = {x, LOADS_TOP + FONT_HEIGHT, LOAD_WIDTH, 3};
    picture_fill(picture, bar, INK_SHARE);
    bar.width = share_of(LOAD_WIDTH, ns, frame_ns);
    picture_fill(picture, bar, ink);
}

static void draw_columns(struct picture *picture, int y, enum ink mean_ink, const char *min,
                         const char *mean, const char *max)
{
    write_until(picture, RIGHT - 2 * NUMBER_PITCH, y, INK_LABEL, min);
    write_until(picture, RIGHT - NUMBER_PITCH, y, mean_ink, mean);
    write_until(picture, RIGHT, y, INK_LABEL, max);
}

static void draw_stage(struct picture *picture, int y, const struct stage_figures *stage,
                       uint64_t frame_ns)
{
    int width = share_of(NAME_COLUMNS * FONT_ADVANCE, stage->mean_ns, frame_ns);
    picture_fill(picture, (struct box){LEFT - 1, y - 1, width, FONT_HEIGHT}, INK_SHARE);
    int x = stage->sampled ? write_from(picture, LEFT, y, INK_LABEL, "~") : LEFT;
    picture_write(picture, (struct pen){x, y, INK_TEXT, 1}, stage->name,
                  NAME_COLUMNS - stage->sampled);
    draw_columns(picture, y, INK_TEXT, milliseconds(stage->min_ns).text,
                 milliseconds(stage->mean_ns).text, milliseconds(stage->max_ns).text);
}

static void draw_stages(struct picture *picture, const struct figures *figures)
{
    bool sampled = false;
    for (size_t i = 0; i < figures->stage_count; i++) {
        sampled |= figures->stages[i].sampled;
        draw_stage(picture, STAGES_TOP + ((int)i + 1) * LINE_HEIGHT, &figures->stages[i],
                   figures->frame_ns);
    }
    write_from(picture, LEFT, STAGES_TOP, INK_LABEL, sampled ? "ms (~ sampled)" : "ms a frame");
    draw_columns(picture, STAGES_TOP, INK_LABEL, "min", "mean", "max");
}

static void draw_limit(struct picture *picture, int x, int y, enum frame_limit limit)
{
    static const enum ink inks[LIMIT_COUNT] = {
        [LIMIT_UNKNOWN] = INK_LABEL,
        [LIMIT_GPU] = INK_GPU,
        [LIMIT_PROGRAM] = INK_CPU,
        [LIMIT_DRIVER] = INK_CPU,
        [LIMIT_CPU] = INK_CPU,
        [LIMIT_PACED] = INK_TEXT,
        [LIMIT_WAITS_IN_CALLS] = INK_TEXT,
        [LIMIT_WAITS_OUTSIDE_CALLS] = INK_TEXT,
    };
    write_from(picture, x, y, inks[limit], frame_limit_words(limit));
}

/* Where "ago" has no room, it is left out. */
static void draw_hitch(struct picture *picture, int y, const struct last_hitch *hitch)
{
    if (!hitch->cause) {
        write_from(picture, LEFT, y, INK_LABEL, "no recent hitch");
        return;
    }
    char words[2 * COLUMNS], age_bytes[COLUMNS];
    struct text text = TEXT_IN(words), age = TEXT_IN(age_bytes);
    uint64_t ms = (hitch->ns + NS_PER_MS / 2) / NS_PER_MS, age_s = hitch->age_ns / NS_PER_S;
    text_append(&text, "%" PRIu64 " %s %s", ms < 10000 ? ms : ms / 1000, ms < 10000 ? "ms" : "s",
                hitch->cause);
    text_append(&age, "%" PRIu64 " %s", age_s < 100 ? age_s : age_s / 60,
                age_s < 100 ? "s" : "min");
    int x = write_from(picture, LEFT, y, INK_LABEL, "hitch ");
    x = write_from(picture, x, y, INK_TEXT, words);
    size_t room = (size_t)MAX((RIGHT - x) / FONT_ADVANCE - 1, 0);
    if (age.length + strlen(" ago") <= room)
        text_append(&age, " ago");
    if (age.length <= room)
        write_until(picture, RIGHT, y, INK_LABEL, age_bytes);
}

static void draw_notice(struct picture *picture, const char *text)
{
    struct box frame = {LEFT, GRAPH_TOP + 7, RIGHT - LEFT, FONT_HEIGHT + 11};
    picture_fill(picture, frame, INK_FRAME);
    picture_fill(picture, (struct box){frame.x + 2, frame.y + 2, frame.width - 4, frame.height - 4},
                 INK_BACKGROUND);
    picture_write(picture, (struct pen){LEFT + FONT_ADVANCE, frame.y + 6, INK_TEXT, 1}, text,
                  COLUMNS - 2);
}

void layout_draw(struct picture *picture, const struct figures *figures, const char *notice)
{
    memset(picture, INK_BACKGROUND, sizeof *picture);
    draw_rates(picture, figures);
    draw_graph(picture, figures);
    draw_load(picture, LEFT, INK_CPU, "CPU", figures->cpu_ns, figures->frame_ns);
    draw_load(picture, RIGHT - LOAD_WIDTH, INK_GPU, "GPU", figures->gpu_ns, figures->frame_ns);
    draw_limit(picture, LEFT, LIMIT_TOP, figures->limit);
    draw_hitch(picture, LIMIT_TOP + LINE_HEIGHT, &figures->hitch);
    draw_stages(picture, figures);
    if (notice)
        draw_notice(picture, notice);
}

void layout_draw_compact(struct picture *picture, const struct figures *figures, const char *notice)
{
    memset(picture, INK_BACKGROUND, PICTURE_COMPACT_HEIGHT * sizeof picture->inks[0]);
    int x = write_from(picture, LEFT, RATES_TOP, INK_TEXT, per_second(figures->frame_ns).text);
    write_from(picture, x, RATES_TOP, INK_LABEL, " fps");
    draw_limit(picture, LEFT + (NUMBER_COLUMNS + 6) * FONT_ADVANCE, RATES_TOP, figures->limit);
    if (notice)
        write_from(picture, LEFT, RATES_TOP + LINE_HEIGHT, INK_TEXT, notice);
    else
        draw_hitch(picture, RATES_TOP + LINE_HEIGHT, &figures->hitch);
}
