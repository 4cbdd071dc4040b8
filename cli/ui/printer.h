/* Headings, sentences and aligned tables for a terminal. Whatever the text holds, it stays text. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "common/util/array.h"
#include "common/util/macros.h"

enum {
    PRINTER_COLUMNS = 80,
    PRINTER_MOST_SQUEEZE = 8, /* leaves two rows of each table */
};

struct printer {
    FILE *out;       /* NULL only counts the lines */
    bool styled;     /* bold and dim are allowed */
    bool everything; /* no row is left out and no name is cut */
    bool started;
    size_t lines;   /* so far */
    size_t squeeze; /* tables give up their rows in proportion to it */
};

struct printer printer_to(FILE *out, bool everything);

/* Begins a section: a bold title, then plain words on the same line. */
void print_heading(struct printer *printer, const char *title, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Wraps a sentence. `lead` stands before its first line, and as many spaces before the others. */
void print_sentence(struct printer *printer, const char *lead, const char *format, ...)
    PRINTF_LIKE(3, 4);

void print_line_end(struct printer *printer);

/* How many of `count` rows to print when about `room` fit. */
size_t printer_rows(const struct printer *printer, size_t count, size_t room);

/* Says how many rows were left out, if any. */
void print_left_out(struct printer *printer, size_t count, const char *things);

struct text_table {
    const char *layout;
    size_t heading_rows;
    ARRAY(char *) cells;
};

/*
 * `layout` has a letter a column: 'l' and 'r' align it; 'n' is a name, which is aligned left and
 * cut to fit the screen; 'R' is 'r' after a wider gap. A column without any text takes no room.
 */
struct text_table table_with(const char *layout);

/* Adds a row with a string for each column. Headings come first. */
#define TABLE_ROW(table, ...) table_add(table, (const char *const[]){__VA_ARGS__}, false)
#define TABLE_HEADING(table, ...) table_add(table, (const char *const[]){__VA_ARGS__}, true)
void table_add(struct text_table *table, const char *const *cells, bool heading);

/* Prints the table and frees it. */
void table_print(struct text_table *table, struct printer *printer);

/* Likewise, but only about `room` rows, and then how many `things` were left out. */
void table_print_first(struct text_table *table, struct printer *printer, size_t room,
                       const char *things);
