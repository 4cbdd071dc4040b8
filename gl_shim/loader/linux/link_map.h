/*
 * The executable and the libraries of the process. Another thread may unload one at any time, and
 * that frees its path, so all is copied while the dynamic linker's lock is held.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/util/array.h"

struct library {
    uintptr_t start, end;
    unsigned position; /* in the order of loading, from 1 */
};

static inline bool library_holds(const struct library *library, const void *address)
{
    return (uintptr_t)address >= library->start && (uintptr_t)address < library->end;
}

/*
 * All zero for an address in none, such as generated code. `path` is NULL, or has PATH_MAX bytes;
 * the executable's is "".
 */
struct library link_map_find(const void *address, char *path);

/* That path, which is too long for a hook's stack. The caller frees it. NULL without memory. */
char *link_map_path(const void *address);

/* libdrawprof.so. */
const struct library *link_map_own(void);

/* The paths at one moment, each with its NUL. The caller frees the array. */
typedef ARRAY(char) library_paths;
library_paths link_map_paths(void);
