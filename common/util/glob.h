/* Patterns for names. Only `*` and `?` are special, since C++ names hold brackets. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool glob_matches(const char *pattern, const char *name);

/* Counts `*steps_left` down by about one for each comparison, and at 0 gives up with false. */
bool glob_matches_within(const char *pattern, const char *name, uint64_t *steps_left);
