#include "gl_shim/loader/linux/dlsym_gl.h"

#include <dlfcn.h>

#include "common/os/process.h"
#include "gl_shim/loader/entry.h"
#include "gl_shim/loader/library.h"
#include "gl_shim/loader/linux/dlsym.h"

/* Whether the address is in a module that was loaded after `position` and before drawprof. */
static bool lies_above_us(const void *address, unsigned position)
{
    struct module module;
    return module_find(address, &module) && module.position > position &&
           module.position < module_own()->position;
}

/* Fails, so that dlerror has its usual message. */
static void *report_missing(const char *name)
{
    return dlsym_of_libc()(RTLD_NEXT, name);
}

/* Who asks for RTLD_NEXT is on the way down, and may get our export unless it leads nowhere. */
static bool look_up_next(const char *name, const struct module *caller, void **answer)
{
    if (caller->position >= module_own()->position || module_next_symbol(name) ||
        lies_above_us(dlsym_of_libc()(RTLD_DEFAULT, name), caller->position))
        return false;
    *answer = report_missing(name);
    return true;
}

static bool look_up_in(void *handle, const char *name, const struct module *caller, void **answer)
{
    void *found = dlsym_below()(handle, name);
    if (!found || lies_above_us(found, 0))
        return false;

    void *next = module_next_symbol(name);
    if (gl_entry_is_export(found)) {
        /* For a plug-in, the default scope goes on with its own dependencies. */
        found = next || handle != RTLD_DEFAULT ? next : module_symbol(caller->path, name);
        if (!found) {
            *answer = report_missing(name);
            return true;
        }
    }

    /* An interposer below us that looks for its driver would be called again by a wrapper. */
    bool from_interposer = module_holds(caller, next);
    *answer = from_interposer ? found : (void *)gl_entry_offer(name, (gl_function)found);
    return true;
}

bool dlsym_answer_gl(void *handle, const char *name, const void *caller_address, void **answer)
{
    if (gl_entry_find(name) < 0)
        return false;

    os_error_state saved_error = os_save_error();
    struct module caller;
    if (!module_find(caller_address, &caller))
        caller = (struct module){.path = ""};
    bool answered = handle == RTLD_NEXT ? look_up_next(name, &caller, answer)
                                        : look_up_in(handle, name, &caller, answer);
    os_restore_error(saved_error);
    return answered;
}
