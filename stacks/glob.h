/* Patterns for names. Only `*` and `?` are special, since C++ names hold brackets. */
#pragma once

#include <stdbool.h>

bool glob_matches(const char *pattern, const char *name);
