#include "common/stacks/pattern_list.h"

#include <string.h>

#include "common/util/macros.h"

/* Each list ends in NULL. Editors and keyboards pair quotes in every way. */
static const char *const blanks[] = {" ", "\t", "\xc2\xa0", "\xef\xbb\xbf", NULL};
static const char *const quotes[] = {"\"", "'", "`", "‘", "’", "‚", "“", "”", "„", "«", "»", NULL};

/* The size of the mark that a piece begins with, or 0. */
static size_t size_at_start(struct piece piece, const char *const *marks)
{
    for (; *marks; marks++) {
        size_t size = strlen(*marks);
        if ((size_t)(piece.end - piece.start) >= size && memcmp(piece.start, *marks, size) == 0)
            return size;
    }
    return 0;
}

static size_t size_at_end(struct piece piece, const char *const *marks)
{
    for (; *marks; marks++) {
        size_t size = strlen(*marks);
        if ((size_t)(piece.end - piece.start) >= size &&
            memcmp(piece.end - size, *marks, size) == 0)
            return size;
    }
    return 0;
}

struct piece piece_trimmed(struct piece piece)
{
    size_t size;
    while ((size = size_at_start(piece, blanks)))
        piece.start += size;
    while ((size = size_at_end(piece, blanks)))
        piece.end -= size;
    return piece;
}

struct piece piece_unquoted(struct piece piece)
{
    struct piece inner = {piece.start + size_at_start(piece, quotes), piece.end};
    inner.end -= size_at_end(inner, quotes);
    return inner.start > piece.start && inner.end < piece.end ? inner : piece;
}

static bool is_separator(char character)
{
    return character == ',' || character == '|';
}

/* The size of the character at a piece's start, or of a C++ operator's name with its signs. */
static size_t token_size(struct piece piece)
{
    const char *next = piece.start + size_at_start(piece, (const char *const[]){"operator", NULL});
    if (next == piece.start)
        return 1;
    if (next < piece.end && *next == ',')
        next++;
    while (next < piece.end && strchr("<>=-|", *next))
        next++;
    return (size_t)(next - piece.start);
}

static const char *end_of_quoted(struct piece list)
{
    for (const char *next = list.start; next < list.end; next++) {
        if (!is_separator(*next))
            continue;
        struct piece before = piece_trimmed((struct piece){list.start, next});
        if (piece_unquoted(before).start > before.start)
            return next;
    }
    return list.end;
}

/* A bracket that closes without having opened shows that a '*' stood for its start. */
static const char *end_of_plain(struct piece list)
{
    const char *separator = NULL;
    int depth = 0;
    for (; list.start < list.end; list.start += token_size(list)) {
        if (strchr("<([{", *list.start)) {
            depth++;
        } else if (strchr(">)]}", *list.start)) {
            separator = depth ? separator : NULL;
            depth -= depth > 0;
        } else if (depth == 0 && !separator && is_separator(*list.start)) {
            separator = list.start;
        }
    }
    return separator ? separator : list.end;
}

struct piece pattern_list_next(struct piece *list)
{
    struct piece pattern = piece_trimmed(*list);
    pattern.end = size_at_start(pattern, quotes) ? end_of_quoted(pattern) : end_of_plain(pattern);
    list->start = pattern.end + (pattern.end < list->end);
    return piece_trimmed(pattern);
}

static bool looks_like_regex(struct piece pattern)
{
    if (*pattern.start == '^' || pattern.end[-1] == '$')
        return true;
    for (; pattern.start < pattern.end; pattern.start += token_size(pattern)) {
        if (size_at_start(pattern, (const char *const[]){"|", "\\", ".+", NULL}))
            return true;
    }
    return false;
}

const char *pattern_problem(struct piece pattern)
{
    if (piece_unquoted(pattern).start > pattern.start)
        return NULL;
    if (size_at_start(pattern, quotes) || size_at_end(pattern, quotes))
        return "a quote lacks its partner";
    if (looks_like_regex(pattern))
        return "this looks like a regular expression, but a pattern has only * for any text and ? "
               "for one character; quotes make it plain text";
    return NULL;
}
