#include "analysis/wording/phrases.h"

#include <stdio.h>
#include <string.h>

#include "common/symbols/function_name.h"

struct words words_ms(double ms)
{
    struct words words;
    snprintf(words.text, sizeof words.text, "%.*f", ms < 0.995 ? 2 : ms < 99.95 ? 1 : 0, ms);
    return words;
}

struct words words_bytes(double bytes)
{
    struct words words;
    if (bytes < 1e3)
        snprintf(words.text, sizeof words.text, "%.0f bytes", bytes);
    else if (bytes < 1e6)
        snprintf(words.text, sizeof words.text, "%.1f kB", bytes / 1e3);
    else
        snprintf(words.text, sizeof words.text, "%.1f MB", bytes / 1e6);
    return words;
}

struct words words_function(const char *name)
{
    char bytes[FUNCTION_NAME_SIZE];
    struct text brief = TEXT_IN(bytes);
    function_name_shorten(&brief, name);

    struct words words;
    struct text kept = TEXT_IN(words.text);
    const char *address = text_address_ending(name);
    if (brief.length < sizeof words.text)
        text_append(&kept, "%s", bytes);
    else
        text_append(&kept, "%.*s..%s", (int)(sizeof words.text - sizeof ".." - strlen(address)),
                    bytes, address);
    return words;
}
