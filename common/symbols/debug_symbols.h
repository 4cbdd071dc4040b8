/* Names functions and source lines afterwards, from files that belong to a module's very build. */
#pragma once

#include <limits.h>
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

struct source_line {
    const char *file; /* as the compiler saw it, and not safe for a terminal; NULL if unknown */
    uint32_t line;
};

/*
 * Asks a server for a build's debug file or, unless `source` is NULL, for that source file, and
 * says where the copy lies. `name` is the module's, for messages.
 */
typedef bool debug_downloader(const char *name, const char *build_id, const char *source,
                              char path[PATH_MAX]);

/* `folder` is the user's, or NULL, and must outlive it. NULL when out of memory. */
struct debug_symbols *debug_symbols_create(const char *folder);
void debug_symbols_destroy(struct debug_symbols *debug);

/* Without this, no server is ever asked. */
void debug_symbols_set_downloader(struct debug_symbols *debug, debug_downloader *download);

/* A module without a build id is trusted only if its file has not changed since this time. */
void debug_symbols_set_start(struct debug_symbols *debug, uint64_t start_unix_ns);

/* Its context is a struct debug_symbols. */
symbol_finder debug_symbols_find;

/*
 * The line that one of those functions has reached at the address: for all but the last, that of
 * the inlined call. `depth` is its index in `symbols`. The file's name lives as long as `debug`.
 */
struct source_line debug_symbols_line(struct debug_symbols *debug,
                                      const struct module_address *address, size_t depth);

/* Why a module's debug information was found but not used, as a clause; or NULL. */
const char *debug_symbols_problem(const struct debug_symbols *debug, uint32_t module);

/* A time by which the module had been built, in Unix ns, or 0 if none is known. */
int64_t debug_symbols_built_by(struct debug_symbols *debug, const struct module_address *address);

/* Fetches a source file from the server that the module's debug file came from, if one did. */
bool debug_symbols_download_source(struct debug_symbols *debug,
                                   const struct module_address *address, const char *source,
                                   char path[PATH_MAX]);

/* The user's folder, if it has been searched and nothing in it was of use; else NULL. */
const char *debug_symbols_ignored_folder(const struct debug_symbols *debug);
