/* The places in a loaded library that hold the addresses of other libraries' functions. */
#pragma once

#include <link.h>
#include <stdbool.h>

struct import {
    const char *name;
    void **slot;
    bool is_call; /* so it may lead to the dynamic linker until it is first used */
};

/* The library must be relocated, and stay loaded. Stops, and returns false, if `visit` does. */
bool imports_visit(const struct link_map *library,
                   bool (*visit)(const struct import *import, void *context), void *context);

/* Visits the names of the libraries that it is linked with. */
void imports_visit_libraries(const struct link_map *library,
                             void (*visit)(const char *name, void *context), void *context);

/* Also where the linker has made the slot read-only, but never in code. */
void import_rebind(const struct import *import, void *function);
