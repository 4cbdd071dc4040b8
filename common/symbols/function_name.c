#include "common/symbols/function_name.h"

#include <string.h>

#include "common/capture/records_sample.h"
#include "common/symbols/demangle.h"
#include "common/symbols/pe/msvc_name.h"

/* The compiler splits and specialises functions. To the reader the parts are one. */
static size_t length_without_suffix(const char *symbol)
{
    static const char *const suffixes[] = {
        "@",      ".cold",   ".part.",     ".isra.",      ".constprop.",
        ".llvm.", ".__uniq", ".lto_priv.", ".localalias",
    };
    size_t length = strlen(symbol);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        const char *suffix = strstr(symbol, suffixes[i]);
        if (suffix && suffix > symbol && strncmp(suffix, "@plt", 4) != 0)
            length = MIN(length, (size_t)(suffix - symbol));
    }
    return length;
}

void function_name_from_symbol(struct text *name, const char *symbol)
{
    if (msvc_name_append(name, symbol))
        return;
    char buffer[CAPTURE_MAX_STRING_SIZE];
    struct text plain = TEXT_IN(buffer);
    text_append(&plain, "%.*s", (int)length_without_suffix(symbol), symbol);

    size_t start = name->length;
    if (demangle(name, buffer))
        return;
    name->length = start;
    text_append(name, "%s", buffer);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

void function_name_shorten(struct text *brief, const char *name)
{
    static const char anonymous[] = "(anonymous namespace)::";
    if (!strstr(name, "::") && name[0] && name[strlen(name) - 1] != ')') {
        text_append(brief, "%s", name);
        return;
    }

    unsigned depth = 0;
    for (const char *next = name; *next;) {
        size_t length = 1;
        bool keep = depth == 0;
        if (*next == '(' && starts_with(next, anonymous)) {
            length = strlen(anonymous);
            keep = false;
        } else if (*next == 'o' && starts_with(next, "operator")) {
            length = strlen("operator");
            length += starts_with(next + length, "()") ? 2 : strspn(next + length, "<>=-");
        } else if (*next == '<' || *next == '(') {
            depth++;
            keep = false;
        } else if ((*next == '>' || *next == ')') && depth) {
            depth--;
            length += starts_with(next, ") const") ? strlen(" const") : 0;
        }
        if (keep)
            text_append(brief, "%.*s", (int)length, next);
        next += length;
    }
}
