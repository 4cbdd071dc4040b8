/* The rows of one of top's views, in sections, and their layout. */
#pragma once

#include "cli/top/canvas.h"
#include "common/util/string_set.h"

enum {
    LISTING_FIGURES = 4
};

/* Strings are not copied, unless through listing_text. */
struct row {
    const char *name;
    const char *remark;              /* dim, after the name; or NULL */
    const char *paragraph;           /* below the row; or NULL */
    double figures[LISTING_FIGURES]; /* the first orders the sorted mode; NAN is not measured */
    double share;                    /* of the bar */
    double rate;                     /* for the mode with columns */
    bool sampled;
    uint64_t key; /* 0 if it cannot be chosen */
    bool is_chosen;
};

struct section {
    const char *title, *remark;
    const char *headings[LISTING_FIGURES]; /* as many as there are figures */
    int figure_width;
    enum style bar;    /* STYLE_PLAIN for none */
    const char *empty; /* said when there is no row; or NULL */
    ARRAY(struct row) rows;
};

/* All zero is empty. */
struct listing {
    ARRAY(struct section) sections;
    struct string_set texts;
};

void listing_add_section(struct listing *listing, struct section section);

/* To the last section. */
void listing_add_row(struct listing *listing, struct row row);

/* A string that lives as long as the listing. */
const char *listing_text(struct listing *listing, const char *format, ...) PRINTF_LIKE(2, 3);

void listing_sort(struct listing *listing);

/* Appends at most `row_limit` rows of each section. Returns the chosen one's line, or -1. */
int listing_draw(const struct listing *listing, struct canvas *canvas, size_t row_limit);

/* Appends only names and rates, in as many columns as fit. */
void listing_draw_columns(const struct listing *listing, struct canvas *canvas);
void listing_finish(struct listing *listing);
