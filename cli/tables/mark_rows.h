/* The marks in the range, each with the hitch that it means. */
#pragma once

#include "analysis/marked_hitches.h"
#include "cli/ui/format.h"

struct mark_row {
    const struct mark_record *mark;
    size_t number; /* among all marks of the capture, from 1 */
    struct marked_hitches hitches;
};

typedef ARRAY(struct mark_row) mark_rows;

/* In order of time. A mark at an end of the range is in it. The caller finishes the array. */
mark_rows mark_rows_of(const struct profile *profile);

struct mark_sentences {
    char text[512];
};

/* Which hitch came before it, or that none did. They hold nothing of the user's or the program's.
 */
struct mark_sentences mark_row_sentences(const struct profile *profile, const struct mark_row *row);

/* Appends to a list the text of a mark, or "mark N" if it has none. */
void mark_row_append_name(struct text *list, const struct mark_row *row);

/* Appends those from `*next` on that come before a moment, and moves `*next` past them. */
void mark_rows_append_until(struct text *list, const mark_rows *rows, size_t *next,
                            uint64_t end_ns);
