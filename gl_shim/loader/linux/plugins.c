#include "gl_shim/loader/linux/plugins.h"

#include <dlfcn.h>
#include <string.h>

#include "common/os/process.h"
#include "gl_shim/loader/entry.h"
#include "gl_shim/loader/linux/dlsym.h"
#include "gl_shim/loader/linux/imports.h"
#include "gl_shim/loader/linux/link_map.h"
#include "runtime/process/process.h"

enum {
    SEEN_COUNT = 509
};

static const struct link_map *_Atomic own_map;
static size_t loaded_at_start; /* after drawprof. Those are bound in the global order. */

__attribute__((constructor)) static void note_first_libraries(void)
{
    Dl_info info;
    struct link_map *own = NULL;
    if (!dladdr1(&loaded_at_start, &info, (void **)&own, RTLD_DL_LINKMAP))
        return;
    for (const struct link_map *each = own->l_next; each; each = each->l_next)
        loaded_at_start++;
    own_map = own;
}

/* For a library after `start` and `skipped` more, by its handle or else by its file's name. */
struct search {
    const struct link_map *start;
    size_t skipped;
    const void *handle;
    const char *name;
    const struct link_map *found;
    uintptr_t unloads;
};

/* dl_iterate_phdr only lends its lock, which TSan does not see: it does not tell handles. */
__attribute__((no_sanitize("thread"))) static int search_locked(struct dl_phdr_info *info,
                                                                size_t size, void *argument)
{
    (void)size;
    struct search *search = argument;
    search->unloads = (uintptr_t)info->dlpi_subs;
    size_t position = 0;
    for (const struct link_map *each = search->start->l_next; each && !search->found;
         each = each->l_next) {
        if (position++ >= search->skipped &&
            (search->name ? strcmp(basename(each->l_name), basename(search->name)) == 0
                          : each == search->handle))
            search->found = each;
    }
    return true;
}

/* NULL also if it has been seen. After an unload, the same address may be another library's. */
static const struct link_map *find_unseen(struct search search)
{
    static _Atomic uintptr_t seen[SEEN_COUNT];
    dl_iterate_phdr(search_locked, &search);
    if (!search.found)
        return NULL;
    uintptr_t address = (uintptr_t)search.found, mark = address + search.unloads;
    return atomic_exchange(&seen[address % SEEN_COUNT], mark) == mark ? NULL : search.found;
}

struct plugin {
    void *handle;                   /* its scope is that of all that it has brought in */
    const struct link_map *library; /* itself, or one of those */
};

static void *find_in_plugin(const struct plugin *plugin, const char *name)
{
    return dlsym_of_libc()(plugin->handle, name);
}

/* What the import leads to if the plug-in's scope comes first. NULL if it is bound elsewhere. */
static void *deep_target(const struct plugin *plugin, const struct import *import)
{
    void *bound = __atomic_load_n(import->slot, __ATOMIC_RELAXED);
    if (!bound || library_is_own(bound))
        return NULL;
    void *target = find_in_plugin(plugin, import->name);
    if (bound == target)
        return target;
    struct library library = link_map_find(plugin->library->l_ld, NULL);
    return import->is_call && library_holds(&library, bound) ? target : NULL;
}

/*
 * The linker does not tell how a library was opened. So an import is changed only if both orders
 * end in the same GL, with no other library's hook on the way.
 */
static bool is_same_either_way(const char *name, void *target)
{
    gl_function next = (gl_function)library_next_symbol(name), deep = (gl_function)target;
    return library_is_own(dlsym_of_libc()(RTLD_DEFAULT, name)) &&
           (next == deep || library_join_functions(gl_entry_find(name), next ?: deep, deep));
}

static void *gl_target(const struct plugin *plugin, const struct import *import)
{
    return dlsym_name_looks_like_gl(import->name) && gl_entry_find(import->name) >= 0
               ? deep_target(plugin, import)
               : NULL;
}

static bool may_rebind(const struct import *import, void *plugin)
{
    void *target = gl_target(plugin, import);
    return !target || is_same_either_way(import->name, target);
}

/* Ours answers RTLD_DEFAULT from the global scope, so the plug-in must have no GL of its own. */
static void rebind_dlsym(const struct plugin *plugin, const struct import *import)
{
    if (deep_target(plugin, import) != (void *)dlsym_of_libc())
        return;
    void *ours = dlsym_of_libc()(RTLD_DEFAULT, "dlsym"), *gl = find_in_plugin(plugin, "glClear");
    if (library_is_own(ours) && (!gl || is_same_either_way("glClear", gl)))
        import_rebind(import, ours);
}

static bool rebind(const struct import *import, void *plugin)
{
    void *target = gl_target(plugin, import);
    void *wrapper = target ? (void *)gl_entry_offer(import->name, (gl_function)target) : NULL;
    if (wrapper != target)
        import_rebind(import, wrapper);
    else if (strcmp(import->name, "dlsym") == 0)
        rebind_dlsym(plugin, import);
    return true;
}

static void rebind_library(struct plugin plugin);

/* One that was loaded earlier is bound as whoever brought it in. */
static void rebind_dependency(const char *name, void *context)
{
    const struct plugin *parent = context;
    rebind_library((struct plugin){parent->handle,
                                   find_unseen((struct search){parent->library, .name = name})});
}

static void rebind_library(struct plugin plugin)
{
    if (!plugin.library)
        return;
    /* All or none: draws must not be seen without the changes of context. */
    if (imports_visit(plugin.library, may_rebind, &plugin))
        imports_visit(plugin.library, rebind, &plugin);
    imports_visit_libraries(plugin.library, rebind_dependency, &plugin);
}

void plugins_rebind(void *handle)
{
    /* What is loaded during a GL call is a part of the driver. */
    if (!own_map || gl_entry_is_nested())
        return;
    const struct link_map *library = find_unseen((struct search){own_map, loaded_at_start, handle});
    if (!library)
        return;
    os_error_state saved_error = os_save_error();
    if (process_profiles(API_GL))
        rebind_library((struct plugin){handle, library});
    os_restore_error(saved_error);
}
