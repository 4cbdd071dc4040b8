/*
 * Does a little work with one API, as any program would, and prints what it finds as lines of
 * "= NAME VALUE". It exits 0 also when the API is missing; the fact `missing` then says why.
 */
#pragma once

#include <stdbool.h>

#include "common/util/macros.h"

void say(const char *name, const char *format, ...) PRINTF_LIKE(2, 3);

/* Says `missing` and exits. */
_Noreturn void give_up(const char *format, ...) PRINTF_LIKE(1, 2);

extern const char vulkan_loader_name[];

/* These give up where they fail. */
void *open_library(const char *name);
void *find_symbol(void *library, const char *name);

/* Says each `library` of drawprof's that is loaded. */
void say_drawprof_libraries(void);

/* Says `loader`, each `layer` that is installed, each `device`, and the indices of `hardware`. */
void probe_vulkan_devices(void);

/* Says each `active_layer` and each `timestamp_bits` of a queue family, and the `period_ns`. */
void probe_vulkan(unsigned device_index);

/* Says `renderer`. False if this system has no such route to GL. */
bool probe_gl(const char *route);

void probe_sampler(void);

/* For "vulkan" or a route to GL: says each `device`, and after it each `counter` or their `lack`.
 */
bool probe_counters(const char *what);
