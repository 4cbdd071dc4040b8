/* The rows of one of top's views, in sections, and their layout. */
#pragma once

#include "cli/top/canvas.h"
#include "common/util/string_set.h"

enum {
    SHEET_FIGURES = 4
};

/* Strings are not copied, unless through sheet_text. */
struct row {
    const char *name;
    const char *remark;            /* dim, after the name; or NULL */
    const char *paragraph;         /* below the row; or NULL */
    double figures[SHEET_FIGURES]; /* the first orders the sorted mode; NAN is not measured */
    double share;                  /* of the bar */
    double rate;                   /* for the mode with columns */
    bool sampled;
};

struct section {
    const char *title, *remark;
    const char *headings[SHEET_FIGURES]; /* as many as there are figures */
    int figure_width;
    enum style bar;    /* STYLE_PLAIN for none */
    const char *empty; /* said when there is no row; or NULL */
    ARRAY(struct row) rows;
};

/* All zero is empty. */
struct sheet {
    ARRAY(struct section) sections;
    struct string_set texts;
};

void sheet_add_section(struct sheet *sheet, struct section section);

/* To the last section. */
void sheet_add_row(struct sheet *sheet, struct row row);

/* A string that lives as long as the sheet. */
const char *sheet_text(struct sheet *sheet, const char *format, ...) PRINTF_LIKE(2, 3);

void sheet_sort(struct sheet *sheet);

/* Appends at most `row_limit` rows of each section. */
void sheet_draw(const struct sheet *sheet, struct canvas *canvas, size_t row_limit);

/* Appends only names and rates, in as many columns as fit. */
void sheet_draw_columns(const struct sheet *sheet, struct canvas *canvas);
void sheet_finish(struct sheet *sheet);
