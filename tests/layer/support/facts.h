/*
 * What a test program knows about its own run, for comparison with drawprof's report. Each fact is
 * a line "= NAME VALUE" on standard output. Any thread.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <volk.h>

#include "common/util/macros.h"

/* Calls a Vulkan command and counts the call. */
#define VK(command, ...) (facts_count_call(#command), command(__VA_ARGS__))

/* Likewise, and ends the program unless the command succeeds. */
#define VK_OK(command, ...) facts_require_success(#command, VK(command, __VA_ARGS__))

#define REQUIRE(condition) \
    ((condition) ? (void)0 : facts_fail("%s:%d: not true: %s", __FILE__, __LINE__, #condition))

/* A name may come more than once, which makes a list. */
void fact(const char *name, const char *format, ...) PRINTF_LIKE(2, 3);

void facts_count_call(const char *command);
void facts_require_success(const char *command, VkResult result);
_Noreturn void facts_fail(const char *format, ...) PRINTF_LIKE(1, 2);

/* Adds what the GPU made to the fact "pixels". The order of these calls does not matter. */
void facts_add_pixels(const void *bytes, size_t size);

/* Prints "pixels", and the count of each command under its name. */
void facts_print_totals(void);

uint64_t monotonic_ns(void);
void sleep_ms(unsigned duration);
