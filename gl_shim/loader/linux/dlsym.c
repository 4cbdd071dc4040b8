/*
 * Sanitizers and malloc replacements call dlsym while they start up. For their look-ups, this
 * file therefore calls nothing that they could have intercepted.
 */
#include "gl_shim/loader/linux/dlsym.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "gl_shim/loader/linux/dlsym_gl.h"
#include "gl_shim/loader/linux/plugins.h"

static void *find_nothing(void *handle, const char *name)
{
    (void)handle, (void)name;
    return NULL;
}

dlsym_function *dlsym_of_libc(void)
{
    static dlsym_function *_Atomic known;
    dlsym_function *function = atomic_load_explicit(&known, memory_order_relaxed);
    if (!function) {
        function = (dlsym_function *)dlvsym(RTLD_NEXT, "dlsym", dlsym_oldest_version);
        function = function ? function : find_nothing;
        atomic_store_explicit(&known, function, memory_order_relaxed);
    }
    return function;
}

dlsym_function *dlsym_below(void)
{
    static dlsym_function *_Atomic known;
    dlsym_function *function = atomic_load_explicit(&known, memory_order_relaxed);
    if (!function) {
        function = (dlsym_function *)dlsym_of_libc()(RTLD_NEXT, "dlsym");
        function = function ? function : dlsym_of_libc();
        atomic_store_explicit(&known, function, memory_order_relaxed);
    }
    return function;
}

bool dlsym_name_looks_like_gl(const char *name)
{
    name += name[0] == 'e';
    return name[0] == 'g' && name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z';
}

dlsym_function *dlsym_route(void *handle, const char *name, const void *caller, void **answer)
{
    if (name && dlsym_name_looks_like_gl(name))
        return dlsym_answer_gl(handle, name, caller, answer) ? NULL : dlsym_below();
    if (handle != RTLD_DEFAULT && handle != RTLD_NEXT)
        plugins_rebind(handle);
    return dlsym_below();
}
