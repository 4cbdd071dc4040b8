#include "common/util/text.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "common/util/plain_format.h"

struct text text_in(char *buffer, size_t size)
{
    buffer[0] = '\0';
    return (struct text){.bytes = buffer, .size = size};
}

void text_append_list(struct text *text, const char *format, va_list arguments)
{
    char *end = text->bytes + text->length;
    if (plain_format_takes(format)) {
        text->length += plain_format(end, text->size - text->length, format, arguments);
        return;
    }
    int wanted = vsnprintf(end, text->size - text->length, format, arguments);
    if (wanted > 0)
        text->length = MIN(text->length + (size_t)wanted, text->size - 1);
}

void text_append(struct text *text, const char *format, ...)
{
    TEXT_APPEND_ARGUMENTS(text, format);
}

void text_print(char *buffer, size_t size, const char *format, ...)
{
    struct text text = text_in(buffer, size);
    TEXT_APPEND_ARGUMENTS(&text, format);
}

/* The length of the character at `bytes`, or 0 if it is invalid. mbrtowc depends on the locale. */
static size_t decode_utf8(const unsigned char *bytes, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    if (*code < 0xc0 || *code >= 0xf8)
        return 0;

    size_t length = *code >= 0xf0 ? 4 : *code >= 0xe0 ? 3 : 2;
    *code &= 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fu);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code >= smallest[length] && *code <= 0x10ffff && !surrogate ? length : 0;
}

static bool steers_terminal(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static void replace_unwanted(char *string, bool controls_too)
{
    while (*string) {
        uint32_t code;
        size_t length = decode_utf8((const unsigned char *)string, &code);
        if (length == 0)
            length = 1, *string = '?';
        else if (controls_too && steers_terminal(code))
            memset(string, '?', length);
        string += length;
    }
}

void text_make_utf8(char *string)
{
    replace_unwanted(string, false);
}

void text_make_printable(char *string)
{
    replace_unwanted(string, true);
}

const char *text_address_ending(const char *name)
{
    const char *plus = strrchr(name, '+');
    size_t digits = plus && strncmp(plus, "+0x", 3) == 0 ? strspn(plus + 3, "0123456789abcdef") : 0;
    return digits > 0 && digits <= 16 && !plus[3 + digits] ? plus : name + strlen(name);
}

bool text_begins_like_formula(const char *string)
{
    /* A table of tabs has no quoting of its own, so a reader would take a name's quote off. */
    char first = string[strspn(string, " \"")];
    return first && strchr("=+-@", first);
}
