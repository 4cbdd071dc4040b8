/* Small macros for every part of drawprof. */
#pragma once

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define EXPORT __attribute__((visibility("default")))
#define PRINTF_LIKE(format_index, first_argument) \
    __attribute__((format(printf, format_index, first_argument)))

/* On a declaration, lets other files address the variable directly and not through the GOT. */
#define HIDDEN __attribute__((visibility("hidden")))

#define NS_PER_US UINT64_C(1000)
#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_S UINT64_C(1000000000)

/* a - b, or 0 where that would be negative. */
static inline uint64_t subtract_or_zero(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

/* Parts that are measured apart can add up to more than their whole. Scales one of them to fit. */
static inline uint64_t scale_to_fit(uint64_t part, uint64_t sum, uint64_t whole)
{
    return sum <= whole ? part : (uint64_t)((double)part * (double)whole / (double)sum);
}
