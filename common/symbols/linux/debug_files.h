/* The old spelling of debug_symbols.h. Delete it once analysis/model/samples.c uses that. */
#pragma once

#include "common/symbols/debug_symbols.h"

struct debug_files {
    const void *unused;
    const char *folder;
    bool has_listed_folder, has_used_folder;
    struct debug_symbols *debug;
};

static inline void debug_files_finish(struct debug_files *files)
{
    if (files->debug)
        debug_symbols_destroy(files->debug);
}

static inline size_t debug_files_find_symbols(void *context, const struct module_address *address,
                                              const char *symbols[ADDRESS_MAX_FUNCTIONS])
{
    struct debug_files *files = context;
    if (!files->debug)
        files->debug = debug_symbols_create(files->folder);
    if (!files->debug)
        return 0;
    size_t count = debug_symbols_find(files->debug, address, symbols);
    files->has_listed_folder = debug_symbols_ignored_folder(files->debug) != NULL;
    return count;
}
