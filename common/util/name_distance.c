#include "common/util/name_distance.h"

#include <ctype.h>
#include <string.h>

#include "common/util/macros.h"

enum {
    MAX_TYPED = 64, /* bytes that count, at its end */
    MAX_NAME = 256,
};

static const char *end_of(const char *text, size_t most)
{
    size_t length = strlen(text);
    return text + length - MIN(length, most);
}

size_t name_distance(const char *typed, const char *name)
{
    typed = end_of(typed, MAX_TYPED);
    size_t length = strlen(typed), least = length;
    size_t edits[MAX_TYPED + 1]; /* for each start of `typed`, to a part that ends at this letter */
    for (size_t i = 0; i <= length; i++)
        edits[i] = i;
    for (const char *letter = end_of(name, MAX_NAME); *letter; letter++) {
        size_t diagonal = 0;
        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + (tolower((unsigned char)typed[i - 1]) !=
                                          tolower((unsigned char)*letter));
            diagonal = edits[i];
            size_t skipped = MIN(edits[i], edits[i - 1]) + 1;
            edits[i] = MIN(replaced, skipped);
        }
        least = MIN(least, edits[length]);
    }
    return 4 * least <= length ? least : NAME_TOO_FAR;
}
