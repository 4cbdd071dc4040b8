/* Names functions afterwards, from files on this machine that have a module's build id. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ADDRESS_MAX_FUNCTIONS = 32
};

struct module_address {
    uint32_t module; /* a small number above 0, which always comes with the same two strings */
    const char *path, *build_id;
    uint64_t offset;
};

/*
 * Fills `symbols` with the function at an address, which may be NULL, and then with those inlined
 * there, outermost first. Returns how many there are in all.
 */
typedef size_t symbol_finder(void *context, const struct module_address *address,
                             const char *symbols[ADDRESS_MAX_FUNCTIONS]);

/* `folder` is the user's, or NULL, and must outlive it. NULL when out of memory. */
struct debug_symbols *debug_symbols_create(const char *folder);
void debug_symbols_destroy(struct debug_symbols *debug);

/* Its context is a struct debug_symbols. */
symbol_finder debug_symbols_find;

/* The user's folder, if it has been searched and nothing in it was of use; else NULL. */
const char *debug_symbols_ignored_folder(const struct debug_symbols *debug);
