#include "cli/top/listing.h"

#include <math.h>
#include <string.h>

#include "cli/ui/format.h"
#include "common/util/checked_alloc.h"
#include "common/util/text.h"

enum {
    INDENT = 2,
    WIDEST_TABLE = 132,
    NARROWEST_NAME = 16,
    PARAGRAPH_LINES = 8,
    COLUMN_WIDTH = 39,
};

void listing_add_section(struct listing *listing, struct section section)
{
    CHECK_ALLOC(ARRAY_PUSH(&listing->sections, section));
}

void listing_add_row(struct listing *listing, struct row row)
{
    CHECK_ALLOC(ARRAY_PUSH(&listing->sections.items[listing->sections.count - 1].rows, row));
}

const char *listing_text(struct listing *listing, const char *format, ...)
{
    char bytes[4096];
    struct text text = TEXT_IN(bytes);
    TEXT_APPEND_ARGUMENTS(&text, format);
    return string_set_get(&listing->texts, CHECK_ALLOC(string_set_add(&listing->texts, bytes)));
}

static int compare_largest_first(const void *a, const void *b)
{
    const struct row *first = a, *second = b;
    int order = COMPARE(fmax(second->figures[0], -1), fmax(first->figures[0], -1));
    return order ? order : strcmp(first->name, second->name);
}

void listing_sort(struct listing *listing)
{
    ARRAY_FOR_EACH (section, &listing->sections) {
        if (section->headings[0])
            ARRAY_SORT(&section->rows, compare_largest_first);
    }
}

/* A narrow terminal loses the last figures, and then the bar. */
struct column_layout {
    int width, figures, bar;
};

static struct column_layout lay_out(const struct section *section, int width)
{
    struct column_layout layout = {MIN(width, WIDEST_TABLE)};
    int room = layout.width - INDENT - NARROWEST_NAME;
    while (layout.figures < LISTING_FIGURES && section->headings[layout.figures] &&
           (layout.figures == 0 || room >= section->figure_width)) {
        room -= section->figure_width;
        layout.figures++;
    }
    if (section->bar != STYLE_PLAIN && room >= 8)
        layout.bar = MAX(layout.width / 5 - 8, 6);
    return layout;
}

static void draw_title(const struct section *section, struct column_layout layout,
                       struct canvas *canvas)
{
    struct canvas_line line = canvas_new_line(canvas);
    line.end = layout.width;
    for (int i = layout.figures; i-- > 0;)
        line_put_right(&line, section->figure_width, STYLE_DIM, section->headings[i]);
    line_put(&line, STYLE_BOLD, "%s", section->title);
    if (section->remark)
        line_put(&line, STYLE_DIM, "  %s", section->remark);
}

static enum style style_of(double figure)
{
    return figure > 0 ? STYLE_PLAIN : STYLE_DIM;
}

static void draw_row(const struct section *section, const struct row *row,
                     struct column_layout layout, struct canvas *canvas)
{
    struct canvas_line line = canvas_new_line(canvas);
    line.x = INDENT;
    if (layout.figures == 0) {
        line_wrap(&line, 2 * INDENT, PARAGRAPH_LINES, STYLE_PLAIN, row->name);
        return;
    }
    line.end = layout.width;
    bool is_idle = true;
    for (int i = layout.figures; i-- > 0;) {
        bool sampled = row->sampled && i == 0 && row->figures[0] > 0;
        line_put_right(&line, section->figure_width, style_of(row->figures[i]),
                       format_marked(row->figures[i], sampled).text);
        is_idle &= !(row->figures[i] > 0);
    }
    if (layout.bar)
        line_put_right(&line, layout.bar + 1, section->bar,
                       format_bar(row->share, layout.bar).text);
    enum style style = is_idle ? STYLE_DIM : STYLE_PLAIN;
    line_put(&line, row->is_chosen ? STYLE_CHOSEN : style, "%s", row->name);
    if (row->remark && line.end - line.x > 6)
        line_put(&line, STYLE_DIM, "  %s", row->remark);

    if (row->paragraph) {
        line = canvas_new_line(canvas);
        line.x = 2 * INDENT;
        line_wrap(&line, line.x, PARAGRAPH_LINES, STYLE_DIM, row->paragraph);
    }
}

int listing_draw(const struct listing *listing, struct canvas *canvas, size_t row_limit)
{
    int chosen = -1;
    ARRAY_FOR_EACH (section, &listing->sections) {
        struct column_layout layout = lay_out(section, canvas->width);
        if (section->rows.count == 0)
            layout.figures = 0;
        draw_title(section, layout, canvas);
        for (size_t i = 0; i < MIN(section->rows.count, row_limit); i++) {
            chosen = section->rows.items[i].is_chosen ? canvas_height(canvas) : chosen;
            draw_row(section, &section->rows.items[i], layout, canvas);
        }
        if (section->rows.count == 0 && section->empty)
            draw_row(section, &(struct row){section->empty}, layout, canvas);
        if (section->rows.count > row_limit) {
            struct canvas_line line = canvas_new_line(canvas);
            line_put(&line, STYLE_DIM, "  and %zu more", section->rows.count - row_limit);
        }
    }
    return chosen;
}

void listing_draw_columns(const struct listing *listing, struct canvas *canvas)
{
    int count = 0, top = canvas_height(canvas);
    ARRAY_FOR_EACH (section, &listing->sections)
        count += section->rows.count ? (int)section->rows.count + 1 : 0;
    int columns = MAX(canvas->width / COLUMN_WIDTH, 1), width = (canvas->width + 2) / columns;
    int height = MAX((count + columns - 1) / columns, 1), index = 0;

    ARRAY_FOR_EACH (section, &listing->sections) {
        for (size_t i = 0; section->rows.count && i <= section->rows.count; i++, index++) {
            struct canvas_line line = canvas_line_at(canvas, top + index % height);
            line.x = index / height * width;
            line.end = line.x + width - 2;
            if (i == 0) {
                line_put_right(&line, 0, STYLE_DIM, " per second");
                line_put(&line, STYLE_BOLD, "%s", section->title);
                continue;
            }
            const struct row *row = &section->rows.items[i - 1];
            line_put_right(&line, 0, style_of(row->rate), format_figure(row->rate).text);
            line.end--;
            line_put(&line, style_of(row->rate), "%s", row->name);
        }
    }
}

void listing_finish(struct listing *listing)
{
    ARRAY_FOR_EACH (section, &listing->sections)
        ARRAY_FINISH(&section->rows);
    ARRAY_FINISH(&listing->sections);
    string_set_finish(&listing->texts);
}
