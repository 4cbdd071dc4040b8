#include "cli/top/canvas.h"

#include <string.h>

#include "common/util/checked_alloc.h"
#include "common/util/text.h"

enum {
    TEXT_SIZE = 8192
};

int canvas_height(const struct canvas *canvas)
{
    return (int)(canvas->cells.count / (size_t)canvas->width);
}

struct pen canvas_pen(struct canvas *canvas, int y)
{
    while (canvas->cells.count < (size_t)(y + 1) * (size_t)canvas->width)
        CHECK_ALLOC(ARRAY_PUSH(&canvas->cells, (struct cell){L' '}));
    return (struct pen){canvas, y, 0, canvas->width};
}

struct pen canvas_new_line(struct canvas *canvas)
{
    return canvas_pen(canvas, canvas_height(canvas));
}

void canvas_print(const struct canvas *canvas, FILE *out)
{
    for (int y = 0; y < canvas_height(canvas); y++) {
        const struct cell *line = canvas->cells.items + (size_t)y * (size_t)canvas->width;
        int length = canvas->width;
        while (length > 0 && line[length - 1].character == L' ')
            length--;
        for (int x = 0; x < length; x++) {
            if (line[x].character)
                fprintf(out, "%lc", (wint_t)line[x].character);
        }
        fputc('\n', out);
    }
}

void canvas_finish(struct canvas *canvas)
{
    ARRAY_FINISH(&canvas->cells);
}

/* A character that the locale lacks becomes '?', and one without a width is left out. */
static size_t widen(const char *text, wchar_t *columns)
{
    char bytes[TEXT_SIZE];
    snprintf(bytes, sizeof bytes, "%s", text);
    text_make_printable(bytes);
    size_t count = 0;
    for (size_t at = 0, length; bytes[at]; at += length) {
        for (length = 1; (bytes[at + length] & 0xc0) == 0x80;)
            length++;
        wchar_t character;
        mbstate_t state = {0};
        bool is_known = mbrtowc(&character, bytes + at, length, &state) == length;
        int width = is_known ? wcwidth(character) : -1;
        if (width != 0)
            columns[count++] = width < 0 ? L'?' : character;
        if (width > 1)
            columns[count++] = 0;
    }
    return count;
}

static void put_columns(struct pen *pen, enum style style, const wchar_t *columns, size_t count)
{
    size_t room = (size_t)MAX(pen->end - pen->x, 0), kept = count;
    if (count > room) {
        kept = subtract_or_zero(room, 2);
        kept -= kept > 0 && columns[kept] == 0;
    }
    struct cell *line = pen->canvas->cells.items + (size_t)pen->y * (size_t)pen->canvas->width;
    for (size_t i = 0; i < MIN(count, room); i++)
        line[pen->x++] = (struct cell){i < kept ? columns[i] : L'.', style};
}

void pen_put(struct pen *pen, enum style style, const char *format, ...)
{
    char bytes[TEXT_SIZE];
    struct text text = TEXT_IN(bytes);
    va_list arguments;
    va_start(arguments, format);
    text_append_list(&text, format, arguments);
    va_end(arguments);
    wchar_t columns[TEXT_SIZE];
    put_columns(pen, style, columns, widen(bytes, columns));
}

void pen_put_right(struct pen *pen, int width, enum style style, const char *text)
{
    wchar_t columns[TEXT_SIZE];
    size_t count = widen(text, columns);
    struct pen part = {pen->canvas, pen->y, MAX(pen->x, pen->end - (int)count), pen->end};
    put_columns(&part, style, columns, count);
    pen->end = MAX(pen->x, MIN(pen->end - width, pen->end - (int)count));
}

void pen_wrap(struct pen *pen, int indent, int lines, enum style style, const char *text)
{
    wchar_t columns[TEXT_SIZE] = {0};
    const wchar_t *rest = columns;
    size_t count = widen(text, columns);
    for (; lines > 0 && pen->end - indent > 2; lines--) {
        size_t room = (size_t)MAX(pen->end - pen->x, 0), length = room;
        if (count <= room)
            break;
        while (length > 0 && rest[length] != L' ')
            length--;
        if (length == 0 && pen->x <= indent)
            length = room - (room > 0 && rest[room] == 0);
        put_columns(pen, style, rest, length);
        length += rest[length] == L' ';
        rest += length;
        count -= length;
        *pen = canvas_pen(pen->canvas, pen->y + 1);
        pen->x = indent;
    }
    put_columns(pen, style, rest, count);
}
