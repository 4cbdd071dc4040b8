#include "gl_shim/loader/linux/library.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "gl_shim/loader/linux/dlsym.h"
#include "gl_shim/loader/linux/link_map.h"
#include "runtime/process/log.h"

bool library_is_own(const void *address)
{
    return library_holds(link_map_own(), address);
}

/*
 * Not dlopen: a tracer's hook on it answers for libGL with the tracer itself. Nor the executable:
 * its handle stands for the global scope, where our own export comes first.
 */
static void *open_loaded(const char *path, int flags)
{
    return path && path[0] ? dlmopen(LM_ID_BASE, path, RTLD_LAZY | RTLD_NOLOAD | flags) : NULL;
}

static void *open_library_at(const void *address, int flags)
{
    char *path = link_map_path(address);
    void *handle = open_loaded(path, flags);
    free(path);
    return handle;
}

static void *symbol_in(void *handle, const char *name)
{
    void *symbol = handle ? dlsym_of_libc()(handle, name) : NULL;
    return library_is_own(symbol) ? NULL : symbol;
}

static void close_quietly(void *handle)
{
    if (handle)
        dlclose(handle);
    dlerror();
}

void *library_symbol(const void *address, const char *name)
{
    void *handle = open_library_at(address, 0);
    void *symbol = symbol_in(handle, name);
    close_quietly(handle);
    return symbol;
}

void *library_next_symbol(const char *name)
{
    void *symbol = dlsym_of_libc()(RTLD_NEXT, name);
    dlerror();
    return symbol;
}

static bool is_function(const void *symbol)
{
    Dl_info info;
    const ElfW(Sym) *entry = NULL;
    return symbol && dladdr1(symbol, &info, (void **)&entry, RTLD_DL_SYMENT) && entry &&
           ELF32_ST_TYPE(entry->st_info) == STT_FUNC;
}

void *library_any_function(const char *name)
{
    library_paths paths = link_map_paths();
    void *function = NULL;
    for (size_t i = 0; i < paths.count && !function; i += strlen(&paths.items[i]) + 1) {
        /* Only our handle keeps the symbol table mapped, and the function until it is pinned. */
        void *handle = open_loaded(&paths.items[i], 0);
        void *symbol = symbol_in(handle, name);
        function = is_function(symbol) ? symbol : NULL;
        library_pin(function);
        close_quietly(handle);
    }
    ARRAY_FINISH(&paths);
    return function;
}

void library_pin(const void *address)
{
    /* Loaders ask for thousands of functions in a row, all from one library. */
    static _Atomic uintptr_t last_start;
    struct library library = link_map_find(address, NULL);
    uintptr_t start = library.start;
    if (library.position <= 1 || start == atomic_load_explicit(&last_start, memory_order_relaxed))
        return;
    if (open_library_at(address, RTLD_NODELETE))
        atomic_store_explicit(&last_start, start, memory_order_relaxed);
    dlerror();
}

/* Whether the function goes through the system's dispatch table, which all its libraries share. */
static bool is_system_stub(const void *function)
{
    static const char *const names[] = {"libGL.so",         "libOpenGL.so", "libGLESv2.so",
                                        "libGLESv1_CM.so",  "libGLX.so",    "libEGL.so",
                                        "libGLdispatch.so", "libglapi.so"};
    if (!link_map_find(function, NULL).position)
        return true;
    char *path = link_map_path(function);
    bool has_name = false;
    for (size_t i = 0; path && i < COUNT_OF(names); i++)
        has_name |= strncmp(basename(path), names[i], strlen(names[i])) == 0;
    free(path);
    /* ANGLE and gl4es have these names, but not the table. */
    return has_name && (library_symbol(function, "_glapi_get_current") ||
                        library_symbol(function, "_glapi_get_dispatch"));
}

bool library_join_functions(unsigned index, gl_function bound, gl_function other)
{
    (void)index;
    return is_system_stub((void *)bound) && is_system_stub((void *)other);
}

void library_warn_of_hook_above(const char *swap)
{
    const void *first = dlsym_of_libc()(RTLD_DEFAULT, swap);
    char *path = link_map_path(first);
    if (path && path[0] && link_map_find(first, NULL).position < link_map_own()->position)
        log_note("%s comes before drawprof in LD_PRELOAD. Its own GL calls count as the program's, "
                 "and swaps that it does not pass on make no frames. Put drawprof first.",
                 basename(path));
    free(path);
}

void *library_function_below(const char *name, const void *caller)
{
    void *found = library_next_symbol(name);
    if (!found)
        found = library_symbol(caller, name);
    /* After a tail call, the caller is not the one who was linked. */
    return found ? found : library_any_function(name);
}
