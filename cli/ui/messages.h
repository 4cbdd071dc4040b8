/* Reading options, and telling the user what went wrong. Messages are safe for a terminal. */
#pragma once

#include <getopt.h>
#include <stdint.h>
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

/* getopt_long that ends in usage_error on a bad option. `letters` begins with ":" or "+:". */
int next_option(int argc, char **argv, const char *letters, const struct option *options);

/* The value of the option that next_option has just returned, or else a usage_error. */
double option_number(const char *command, const char *option, double minimum, double maximum);
uint64_t option_count(const char *command, const char *option);
uint64_t option_seconds_as_ns(const char *command, const char *option);

/* The one operand that may follow the options, or NULL. */
const char *optional_operand(int argc, char **argv);
