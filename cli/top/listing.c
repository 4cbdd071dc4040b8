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

void sheet_add_section(struct sheet *sheet, struct section section)
{
    CHECK_ALLOC(ARRAY_PUSH(&sheet->sections, section));
}

void sheet_add_row(struct sheet *sheet, struct row row)
{
    CHECK_ALLOC(ARRAY_PUSH(&sheet->sections.items[sheet->sections.count - 1].rows, row));
}

const char *sheet_text(struct sheet *sheet, const char *format, ...)
{
    char bytes[4096];
    struct text text = TEXT_IN(bytes);
    va_list arguments;
    va_start(arguments, format);
    text_append_list(&text, format, arguments);
    va_end(arguments);
    return string_set_get(&sheet->texts, CHECK_ALLOC(string_set_add(&sheet->texts, bytes)));
}

static int compare_largest_first(const void *a, const void *b)
{
    const struct row *first = a, *second = b;
    int order = COMPARE(fmax(second->figures[0], -1), fmax(first->figures[0], -1));
    return order ? order : strcmp(first->name, second->name);
}

void sheet_sort(struct sheet *sheet)
{
    ARRAY_FOR_EACH (section, &sheet->sections) {
        if (section->headings[0])
            ARRAY_SORT(&section->rows, compare_largest_first);
    }
}

/* A narrow terminal loses the last figures, and then the bar. */
struct layout {
    int width, figures, bar;
};

static struct layout lay_out(const struct section *section, int width)
{
    struct layout layout = {MIN(width, WIDEST_TABLE)};
    int room = layout.width - INDENT - NARROWEST_NAME;
    while (layout.figures < SHEET_FIGURES && section->headings[layout.figures] &&
           (layout.figures == 0 || room >= section->figure_width)) {
        room -= section->figure_width;
        layout.figures++;
    }
    if (section->bar != STYLE_PLAIN && room >= 8)
        layout.bar = MAX(layout.width / 5 - 8, 6);
    return layout;
}

static void draw_title(const struct section *section, struct layout layout, struct canvas *canvas)
{
    struct pen pen = canvas_new_line(canvas);
    pen.end = layout.width;
    for (int i = layout.figures; i-- > 0;)
        pen_put_right(&pen, section->figure_width, STYLE_DIM, section->headings[i]);
    pen_put(&pen, STYLE_BOLD, "%s", section->title);
    if (section->remark)
        pen_put(&pen, STYLE_DIM, "  %s", section->remark);
}

static enum style style_of(double figure)
{
    return figure > 0 ? STYLE_PLAIN : STYLE_DIM;
}

static void draw_row(const struct section *section, const struct row *row, struct layout layout,
                     struct canvas *canvas)
{
    struct pen pen = canvas_new_line(canvas);
    pen.x = INDENT;
    if (layout.figures == 0) {
        pen_wrap(&pen, 2 * INDENT, PARAGRAPH_LINES, STYLE_PLAIN, row->name);
        return;
    }
    pen.end = layout.width;
    bool is_idle = true;
    for (int i = layout.figures; i-- > 0;) {
        bool sampled = row->sampled && i == 0 && row->figures[0] > 0;
        pen_put_right(&pen, section->figure_width, style_of(row->figures[i]),
                      format_marked(row->figures[i], sampled).text);
        is_idle &= !(row->figures[i] > 0);
    }
    if (layout.bar)
        pen_put_right(&pen, layout.bar + 1, section->bar, format_bar(row->share, layout.bar).text);
    pen_put(&pen, is_idle ? STYLE_DIM : STYLE_PLAIN, "%s", row->name);
    if (row->remark && pen.end - pen.x > 6)
        pen_put(&pen, STYLE_DIM, "  %s", row->remark);

    if (row->paragraph) {
        pen = canvas_new_line(canvas);
        pen.x = 2 * INDENT;
        pen_wrap(&pen, pen.x, PARAGRAPH_LINES, STYLE_DIM, row->paragraph);
    }
}

void sheet_draw(const struct sheet *sheet, struct canvas *canvas, size_t row_limit)
{
    ARRAY_FOR_EACH (section, &sheet->sections) {
        struct layout layout = lay_out(section, canvas->width);
        if (section->rows.count == 0)
            layout.figures = 0;
        draw_title(section, layout, canvas);
        for (size_t i = 0; i < MIN(section->rows.count, row_limit); i++)
            draw_row(section, &section->rows.items[i], layout, canvas);
        if (section->rows.count == 0 && section->empty)
            draw_row(section, &(struct row){section->empty}, layout, canvas);
        if (section->rows.count > row_limit) {
            struct pen pen = canvas_new_line(canvas);
            pen_put(&pen, STYLE_DIM, "  and %zu more", section->rows.count - row_limit);
        }
    }
}

void sheet_draw_columns(const struct sheet *sheet, struct canvas *canvas)
{
    int count = 0, top = canvas_height(canvas);
    ARRAY_FOR_EACH (section, &sheet->sections)
        count += section->rows.count ? (int)section->rows.count + 1 : 0;
    int columns = MAX(canvas->width / COLUMN_WIDTH, 1), width = (canvas->width + 2) / columns;
    int height = MAX((count + columns - 1) / columns, 1), place = 0;

    ARRAY_FOR_EACH (section, &sheet->sections) {
        for (size_t i = 0; section->rows.count && i <= section->rows.count; i++, place++) {
            struct pen pen = canvas_pen(canvas, top + place % height);
            pen.x = place / height * width;
            pen.end = pen.x + width - 2;
            if (i == 0) {
                pen_put_right(&pen, 0, STYLE_DIM, " per second");
                pen_put(&pen, STYLE_BOLD, "%s", section->title);
                continue;
            }
            const struct row *row = &section->rows.items[i - 1];
            pen_put_right(&pen, 0, style_of(row->rate), format_figure(row->rate).text);
            pen.end--;
            pen_put(&pen, style_of(row->rate), "%s", row->name);
        }
    }
}

void sheet_finish(struct sheet *sheet)
{
    ARRAY_FOR_EACH (section, &sheet->sections)
        ARRAY_FINISH(&section->rows);
    ARRAY_FINISH(&sheet->sections);
    string_set_finish(&sheet->texts);
}
