/*
 * Does a little work with one API, as any program would, and prints what it finds as lines of
 * "= NAME VALUE". It exits 0 also when the API is missing; the fact `missing` then says why.
 */
#pragma once

#include "common/util/macros.h"

void say(const char *name, const char *format, ...) PRINTF_LIKE(2, 3);

/* Says `missing` and exits. */
_Noreturn void give_up(const char *format, ...) PRINTF_LIKE(1, 2);

/* These give up where dlopen and dlsym fail. */
void *open_library(const char *name);
void *find_symbol(void *library, const char *name);

/* Says `loader`, each `layer` that is installed and each `device`. */
void probe_vulkan_devices(void);

/* Says each `active_layer` and each `timestamp_bits` of a queue family, and the `period_ns`. */
void probe_vulkan(unsigned device_index);

/* These say `renderer` and `version`. */
void probe_glx(void);
void probe_egl(void);
void probe_egl_es(void);

void probe_sampler(void);
