#include "cli/ui/printer.h"

#include <stdlib.h>
#include <string.h>

#include "cli/ui/character.h"
#include "cli/ui/terminal.h"
#include "common/os/process.h"
#include "common/util/checked_alloc.h"
#include "common/util/text.h"

enum {
    LINE_SIZE = 8192,
    MAX_TABLE_COLUMNS = 24,
    NARROWEST_NAME = 16,
    FEWEST_ROWS = 2,
    INDENT = 2
};

#define BOLD "\033[1m"
#define DIM "\033[2m"
#define PLAIN "\033[0m"

struct printer printer_to(FILE *out, bool everything)
{
    const char *no_color = os_variable("NO_COLOR"), *terminal = os_variable("TERM");
    bool styled = terminal_is_interactive(out) && !(no_color && *no_color) && terminal &&
                  strcmp(terminal, "dumb") != 0;
    return (struct printer){out, styled, everything};
}

static const char *style(const struct printer *printer, const char *escape)
{
    return printer->styled ? escape : "";
}

PRINTF_LIKE(2, 3) static void put(struct printer *printer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (printer->out)
        vfprintf(printer->out, format, arguments);
    va_end(arguments);
}

void print_line_end(struct printer *printer)
{
    put(printer, "\n");
    printer->lines++;
}

/* The bytes of `text` that fit into `*columns`, which becomes the columns that they take. */
static size_t fit(const char *text, size_t *columns)
{
    size_t length = 0, used = 0;
    while (text[length]) {
        struct character character = character_at(text + length);
        if (used + character.columns > *columns)
            break;
        used += character.columns;
        length += character.bytes;
    }
    *columns = used;
    return length;
}

static size_t text_columns(const char *text)
{
    size_t columns = SIZE_MAX;
    fit(text, &columns);
    return columns;
}

/* Where to end a line of which `length` bytes fit. A word that is too long stays whole. */
static size_t break_at_space(const char *text, size_t length)
{
    for (size_t end = length + 1; text[length] && end-- > 0;) {
        if (text[end] == ' ')
            return end;
    }
    return length + strcspn(text + length, " ");
}

/* Goes on from column `used`, and indents further lines. */
static void wrap(struct printer *printer, size_t used, size_t indent, char *words)
{
    text_make_printable(words);
    for (size_t end = strlen(words); end > 0 && words[end - 1] == ' ';)
        words[--end] = '\0';
    for (const char *rest = words; *rest;) {
        size_t columns = subtract_or_zero(PRINTER_COLUMNS, used);
        size_t length = fit(rest, &columns);
        length = break_at_space(rest, length);
        put(printer, "%.*s", (int)length, rest);
        rest += length + strspn(rest + length, " ");
        if (*rest) {
            print_line_end(printer);
            put(printer, "%*s", (int)indent, "");
        }
        used = indent;
    }
    print_line_end(printer);
    printer->started = true;
}

void print_heading(struct printer *printer, const char *title, const char *format, ...)
{
    char safe_title[LINE_SIZE], bytes[LINE_SIZE];
    snprintf(safe_title, sizeof safe_title, "%s", title);
    text_make_printable(safe_title);

    struct text words = TEXT_IN(bytes);
    TEXT_APPEND_ARGUMENTS(&words, format);
    if (printer->started)
        print_line_end(printer);
    put(printer, "%s%s%s%s", style(printer, BOLD), safe_title, style(printer, PLAIN),
        words.length ? "  " : "");
    wrap(printer, text_columns(safe_title) + 2, INDENT, bytes);
}

void print_sentence(struct printer *printer, const char *lead, const char *format, ...)
{
    char bytes[LINE_SIZE];
    struct text words = TEXT_IN(bytes);
    TEXT_APPEND_ARGUMENTS(&words, format);
    put(printer, "%s", lead);
    wrap(printer, strlen(lead), strlen(lead), bytes);
}

size_t printer_rows(const struct printer *printer, size_t count, size_t room)
{
    room = MAX(room - room * printer->squeeze / PRINTER_MOST_SQUEEZE, MIN(room, FEWEST_ROWS));
    /* The line that says so would take the room of one row. */
    return printer->everything || count <= room + 1 ? count : room;
}

void print_left_out(struct printer *printer, size_t count, const char *things)
{
    if (count == 0)
        return;
    put(printer, "  %sand %zu more %s (--all)%s", style(printer, DIM), count, things,
        style(printer, PLAIN));
    print_line_end(printer);
}

struct text_table table_with(const char *layout)
{
    return (struct text_table){layout};
}

void table_add(struct text_table *table, const char *const *cells, bool heading)
{
    for (size_t i = 0; table->layout[i]; i++) {
        char *cell = CHECK_ALLOC(strdup(cells[i]));
        text_make_printable(cell);
        CHECK_ALLOC(ARRAY_PUSH(&table->cells, cell));
    }
    table->heading_rows += heading;
}

static size_t gap_before(const struct text_table *table, size_t column)
{
    return column == 0                    ? INDENT
           : table->layout[column] == 'R' ? 3
           : table->layout[column] == 'l' ? 1
                                          : 2;
}

static void measure_columns(const struct text_table *table, bool may_cut, size_t *widths)
{
    size_t count = strlen(table->layout), total = 0;
    for (size_t i = 0; i < table->cells.count; i++)
        widths[i % count] = MAX(widths[i % count], text_columns(table->cells.items[i]));
    for (size_t i = 0; i < count; i++)
        total += widths[i] ? gap_before(table, i) + widths[i] : 0;

    for (; may_cut && total > PRINTER_COLUMNS; total--) {
        size_t *widest = NULL;
        for (size_t i = 0; i < count; i++) {
            if (table->layout[i] == 'n' && widths[i] > (widest ? *widest : NARROWEST_NAME))
                widest = &widths[i];
        }
        if (!widest)
            break;
        --*widest;
    }
}

static void append_cell(struct text *line, const char *cell, size_t width, bool to_the_right)
{
    bool is_cut = text_columns(cell) > width;
    const char *dots = is_cut ? ".." : "", *address = text_address_ending(cell);
    if (!is_cut || strlen(dots) + strlen(address) > width)
        address = "";
    size_t room = width - strlen(dots) - strlen(address), columns = room;
    size_t length = fit(cell, &columns);
    int padding = (int)(room - columns);
    text_append(line, "%*s%.*s%s%s%*s", to_the_right ? padding : 0, "", (int)length, cell, dots,
                address, to_the_right ? 0 : padding, "");
}

void table_print(struct text_table *table, struct printer *printer)
{
    size_t count = strlen(table->layout), widths[MAX_TABLE_COLUMNS] = {0};
    measure_columns(table, !printer->everything, widths);

    for (size_t row = 0; count && row < table->cells.count / count; row++) {
        char bytes[LINE_SIZE];
        struct text line = TEXT_IN(bytes);
        for (size_t i = 0; i < count; i++) {
            if (widths[i] == 0)
                continue;
            text_append(&line, "%*s", (int)gap_before(table, i), "");
            append_cell(&line, table->cells.items[row * count + i], widths[i],
                        strchr("rR", table->layout[i]));
        }
        while (line.length > 0 && bytes[line.length - 1] == ' ')
            bytes[--line.length] = '\0';
        text_make_utf8(bytes); /* a line that was too long may end within a character */
        bool dim = row < table->heading_rows;
        put(printer, "%s%s%s", dim ? style(printer, DIM) : "", bytes,
            dim ? style(printer, PLAIN) : "");
        print_line_end(printer);
    }
    ARRAY_FOR_EACH (cell, &table->cells)
        free(*cell);
    ARRAY_FINISH(&table->cells);
}

void table_print_first(struct text_table *table, struct printer *printer, size_t room,
                       const char *things)
{
    size_t columns = strlen(table->layout);
    size_t count = table->cells.count / columns - table->heading_rows;
    size_t left_out = count - printer_rows(printer, count, room);
    for (size_t i = 0; i < left_out * columns; i++)
        free(table->cells.items[--table->cells.count]);
    table_print(table, printer);
    print_left_out(printer, left_out, things);
}
