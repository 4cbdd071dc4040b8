/*
 * What the shim asks the system's dynamic linker. Any thread. These calls take the linker's locks,
 * so no lock of drawprof's may be held. They leave no error of the linker's behind.
 */
#pragma once

#include <stdbool.h>

bool library_is_own(const void *address);
bool library_was_preloaded(void);

/* The symbol in the library that holds `address` or in what that depends on, or NULL. */
void *library_symbol(const void *address, const char *name);

/* The next definition after drawprof's own in the global scope, or NULL. */
void *library_next_symbol(const char *name);

/* A function of that name in any library, also outside the global scope, or NULL. Slow. Pins it. */
void *library_any_function(const char *name);

/* Keeps the library at this address loaded for good, whatever the program closes. */
void library_pin(const void *address);

/* Whether the function goes through the system's dispatch table, which all its libraries share. */
bool library_is_system_stub(const void *function);

/* Tells the user if another library's hook on this swap command comes before drawprof's. */
void library_warn_of_hook_above(const char *swap);
