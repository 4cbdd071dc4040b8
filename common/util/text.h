/* Building text in a fixed buffer, and making foreign text safe to show. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "common/util/macros.h"

struct text {
    char *bytes;
    size_t size;
    size_t length;
};

/* An empty text in a char array. */
#define TEXT_IN(buffer) text_in(buffer, sizeof(buffer))
struct text text_in(char *buffer, size_t size);

/* Appends what fits. The text always ends in a NUL. */
void text_append(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_append_list(struct text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* In place of snprintf in a hook. All three need little stack for what plain_format.h takes. */
void text_print(char *buffer, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);

/* In a function like printf: appends `format` with the arguments that follow it. */
#define TEXT_APPEND_ARGUMENTS(text, format)         \
    do {                                            \
        va_list arguments_;                         \
        va_start(arguments_, format);               \
        text_append_list(text, format, arguments_); \
        va_end(arguments_);                         \
    } while (0)

/* The "+0x1a2b" that ends the name of a function without a symbol, or else the text's end. */
const char *text_address_ending(const char *name);

/* Replaces each byte of invalid UTF-8 by '?', in place. */
void text_make_utf8(char *string);

/* Also replaces control characters and direction overrides, so that a terminal obeys nothing. */
void text_make_printable(char *string);

/* A spreadsheet would run such a cell, even in quotes. An apostrophe before it keeps it text. */
bool text_begins_like_formula(const char *string);
