/*
 * The executable and the libraries of the process. Any thread. These calls take the dynamic
 * loader's locks, so no lock of drawprof's may be held. They leave no dlerror behind.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct module {
    const char *path; /* "" for the executable; holds while the module is loaded */
    uintptr_t start, end;
    unsigned position; /* in the order of loading */
};

/* False for an address in no module, such as generated code. */
bool module_find(const void *address, struct module *module);

/* libdrawprof.so. */
const struct module *module_own(void);

static inline bool module_holds(const struct module *module, const void *address)
{
    return (uintptr_t)address >= module->start && (uintptr_t)address < module->end;
}

/* The symbol in an already loaded library or in what that depends on, or NULL. */
void *module_symbol(const char *path, const char *name);

/* The next definition after drawprof's own in the global scope, or NULL. */
void *module_next_symbol(const char *name);

/* A function of that name in any library, also outside the global scope, or NULL. Slow. */
void *module_any_function(const char *name);

/* Keeps the module at this address loaded for good, whatever the program closes. */
void module_pin(const void *address);
