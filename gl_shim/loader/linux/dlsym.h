/*
 * The hook on dlsym. glibc resolves RTLD_NEXT and RTLD_DEFAULT from the return address, so the
 * export itself is assembly in arch/: it calls dlsym_route, and then jumps on or returns.
 */
#pragma once

#include <stdbool.h>

#include "common/util/macros.h"

typedef void *dlsym_function(void *handle, const char *name);

/* The symbol version that every glibc for this processor has for dlsym. */
extern HIDDEN const char dlsym_oldest_version[];

/* Returns the function to jump to, or NULL after it has set `*answer`. */
dlsym_function *dlsym_route(void *handle, const char *name, const void *caller, void **answer);

/* A quick test, which every wrapped command passes. */
bool dlsym_name_looks_like_gl(const char *name);

/* The C library's own. */
dlsym_function *dlsym_of_libc(void);

/* The one that the program would call without drawprof, which may be another interposer's. */
dlsym_function *dlsym_below(void);
