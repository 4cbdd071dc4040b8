#include "cli/export/csv_cells.h"

#include <math.h>
#include <string.h>

#include "common/capture/format.h"

void csv_append_text(struct text *cell, const char *string)
{
    char safe[CAPTURE_MAX_STRING_SIZE];
    snprintf(safe, sizeof safe, "%s", string);
    text_make_printable(safe);
    const char *quote = strpbrk(safe, ",;\"") ? "\"" : "";
    /* A leading quote is doubled here, so it reaches the cell, which is then no formula. */
    bool is_formula = safe[strspn(safe, " ")] != '"' && text_begins_like_formula(safe);
    text_append(cell, "%s%s", quote, is_formula ? "'" : "");
    for (const char *next = safe; *next; next++)
        text_append(cell, *next == '"' ? "%c\"" : "%c", *next);
    text_append(cell, "%s", quote);
}

void csv_write_text(FILE *out, const char *string)
{
    char bytes[2 * CAPTURE_MAX_STRING_SIZE + 8];
    struct text cell = TEXT_IN(bytes);
    if (string[0])
        csv_append_text(&cell, string);
    fputc(',', out);
    fputs(bytes, out);
}

void csv_write_figure(FILE *out, double value)
{
    if (isnan(value))
        fputs(",NA", out);
    else if (value == 0)
        fputs(",0", out);
    else
        fprintf(out, ",%.4f", value);
}

void csv_write_count(FILE *out, double count)
{
    if (isnan(count))
        fputs(",NA", out);
    else
        fprintf(out, ",%.0f", count);
}
