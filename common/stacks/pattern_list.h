/* The patterns on one line of a rules file, as people type them: quoted, or several in a row. */
#pragma once

#include <stdbool.h>

/* A piece of a line. */
struct piece {
    const char *start, *end;
};

/* Drops blanks from both ends, also the no-break spaces of text copied from a web page. */
struct piece piece_trimmed(struct piece piece);

/* Drops a pair of quotes of any kind, if they stand around it. */
struct piece piece_unquoted(struct piece piece);

/* Takes the first pattern off `list`, with its quotes, and the ',' or '|' that follows it. */
struct piece pattern_list_next(struct piece *list);

/* What is wrong with such a pattern, or NULL. */
const char *pattern_problem(struct piece pattern);
