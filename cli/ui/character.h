/* A character of UTF-8 text, as a terminal shows it. */
#pragma once

#include <wchar.h>

struct character {
    wchar_t code;
    size_t bytes;
    size_t columns; /* 0, 1 or 2 */
};

/* The text is valid UTF-8. A character that the locale lacks is '?'. */
static inline struct character character_at(const char *text)
{
    size_t bytes = 1;
    while ((text[bytes] & 0xc0) == 0x80)
        bytes++;
    wchar_t code;
    mbstate_t state = {0};
    int columns = mbrtowc(&code, text, bytes, &state) == bytes ? wcwidth(code) : -1;
    if (columns < 0)
        return (struct character){L'?', bytes, 1};
    return (struct character){code, bytes, (size_t)columns};
}
