/* Telling the user what went wrong. Messages are safe for a terminal. */
#pragma once

#include <stdlib.h>

#include "common/util/macros.h"

enum {
    EXIT_USAGE = 2
};

/* Prints "drawprof: " and a line to standard error. */
void tell(const char *format, ...) PRINTF_LIKE(1, 2);

/* Likewise, and exits 1. */
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1, 2);

/* Likewise, points to the help of `command`, which may be NULL, and exits 2. */
_Noreturn void usage_error(const char *command, const char *format, ...) PRINTF_LIKE(2, 3);
