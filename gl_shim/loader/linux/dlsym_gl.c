#include "gl_shim/loader/linux/dlsym_gl.h"

#include <dlfcn.h>

#include "common/os/process.h"
#include "gl_shim/loader/entry.h"
#include "gl_shim/loader/library.h"
#include "gl_shim/loader/linux/dlsym.h"
#include "gl_shim/loader/linux/link_map.h"

static bool is_export(const void *address)
{
    extern HIDDEN const char gl_exports_start[], gl_exports_end[];
    return (uintptr_t)address >= (uintptr_t)gl_exports_start &&
           (uintptr_t)address < (uintptr_t)gl_exports_end;
}

/* Whether the address is in a library that was loaded after `position` and before drawprof. */
static bool lies_above_us(const void *address, unsigned position)
{
    unsigned found = link_map_find(address, NULL).position;
    return found > position && found < link_map_own()->position;
}

/* Fails, so that dlerror has its usual message. */
static void *report_missing(const char *name)
{
    return dlsym_of_libc()(RTLD_NEXT, name);
}

/* Who asks for RTLD_NEXT is on the way down, and may get our export unless it leads nowhere. */
static bool answer_next(const char *name, const void *caller, void **answer)
{
    unsigned position = link_map_find(caller, NULL).position;
    if (position >= link_map_own()->position || library_next_symbol(name) ||
        lies_above_us(dlsym_of_libc()(RTLD_DEFAULT, name), position))
        return false;
    *answer = report_missing(name);
    return true;
}

static bool answer_in(void *handle, const char *name, const void *caller, void **answer)
{
    void *found = dlsym_below()(handle, name);
    if (!found || lies_above_us(found, 0))
        return false;

    void *next = library_next_symbol(name);
    if (is_export(found)) {
        /* For a plug-in, the default scope goes on with its own dependencies. */
        found = next || handle != RTLD_DEFAULT ? next : library_symbol(caller, name);
        if (!found) {
            *answer = report_missing(name);
            return true;
        }
    }

    /* An interposer below us that looks for its driver would be called again by a wrapper. */
    struct library calling = link_map_find(caller, NULL);
    bool from_interposer = library_holds(&calling, next);
    *answer = from_interposer ? found : (void *)gl_entry_offer(name, (gl_function)found);
    return true;
}

bool dlsym_answer_gl(void *handle, const char *name, const void *caller, void **answer)
{
    if (gl_entry_find(name) < 0)
        return false;

    os_error_state saved_error = os_save_error();
    bool answered = handle == RTLD_NEXT ? answer_next(name, caller, answer)
                                        : answer_in(handle, name, caller, answer);
    os_restore_error(saved_error);
    return answered;
}
