/* Figures as people read them, by value: format_count(x).text. NAN gives "-". */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/util/macros.h"

struct formatted {
    char text[128];
};

struct formatted format_text(const char *format, ...) PRINTF_LIKE(1, 2);

/* "18,349" */
struct formatted format_count(double count);

/* About three digits, but all those before the point: "0.004", "12.3", "1,205". */
struct formatted format_figure(double value);

/* Likewise, after a "~" if it is an estimate from samples. */
struct formatted format_marked(double value, bool sampled);

/* "4.2 MB", in powers of 1000. */
struct formatted format_bytes(double bytes);

/* "42%", from 0.42. */
struct formatted format_percent(double share);

struct formatted format_hash(uint64_t hash);

/* A bar of up to 40 columns in eighths of a block, or in '#' where the locale is not UTF-8. */
struct formatted format_bar(double share, int columns);

/* part / whole, or NAN if whole is 0. */
double ratio_of(double part, double whole);
