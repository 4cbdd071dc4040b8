#include "common/symbols/pe/msvc_name.h"

#include <ctype.h>
#include <string.h>

enum {
    MAX_PARTS = 10 /* a digit refers back to one of so many */
};

struct part {
    const char *start;
    int length;
};

/* NAME@SCOPE@OUTER_SCOPE@@. Returns the number of parts, or 0 for any other form. */
static size_t split(const char *next, struct part parts[MAX_PARTS])
{
    struct part spelled[MAX_PARTS];
    size_t count = 0, spelled_count = 0;
    for (; *next != '@'; count++) {
        size_t length = strcspn(next, "@?");
        if (count == MAX_PARTS)
            return 0;
        if (isdigit((unsigned char)*next) && (size_t)(*next - '0') < spelled_count) {
            parts[count] = spelled[*next++ - '0'];
        } else if (!isdigit((unsigned char)*next) && next[length] == '@') {
            parts[count] = spelled[spelled_count++] = (struct part){next, (int)length};
            next += length + 1;
        } else {
            return 0;
        }
    }
    return count;
}

bool msvc_name_append(struct text *name, const char *symbol)
{
    if (symbol[0] != '?')
        return false;
    bool is_constructor = strncmp(symbol, "??0", 3) == 0;
    bool is_destructor = strncmp(symbol, "??1", 3) == 0;
    struct part parts[MAX_PARTS];
    size_t count = split(symbol + (is_constructor || is_destructor ? 3 : 1), parts);
    if (count == 0)
        text_append(name, "%s", symbol);
    for (size_t i = count; i-- > 0;)
        text_append(name, "%.*s%s", parts[i].length, parts[i].start, i ? "::" : "");
    if (count && (is_constructor || is_destructor))
        text_append(name, "::%s%.*s", is_destructor ? "~" : "", parts[0].length, parts[0].start);
    return true;
}
