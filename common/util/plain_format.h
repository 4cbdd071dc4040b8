/*
 * printf for strings and whole numbers. The C library's takes 1.5 KB of stack, which is most of
 * what a hook may use.
 */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* Whether it has only %%, %c, %s, %.*s, and %d, %u and %x with a size and a width such as 02. */
bool plain_format_takes(const char *format);

/* Writes what fits in `size` > 0 bytes, with a NUL. Returns the length of that. */
size_t plain_format(char *bytes, size_t size, const char *format, va_list arguments);
