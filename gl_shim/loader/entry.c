#include "gl_shim/loader/entry.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <stdlib.h>
#include <string.h>

#include "common/os/process.h"
#include "gl_shim/loader/library.h"
#include "gl_shim/loader/linux/dlsym.h"
#include "gl_shim/winsys/winsys.h"
#include "runtime/calls/thread.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"

_Static_assert(
    COMMAND_FIRST_GL + GL_COMMAND_COUNT <= COMMAND_LIMIT,
    "the registry has outgrown the command numbers: wrap less in gl_shim/gen/gl_stages.py");

_Atomic gl_function gl_next_functions[GL_COMMAND_COUNT];
_Atomic gl_function gl_export_destinations[GL_COMMAND_COUNT];

static bool start_shim(void)
{
    if (!process_profiles(API_GL))
        return false;
    command_register(API_GL, gl_commands, GL_COMMAND_COUNT);
    return true;
}

/*
 * Zink makes its Vulkan instance in the first call to GLX, EGL or GBM, whichever that is, and the
 * layer must know by then that GL is covered. A library that comes after libc was not preloaded.
 */
__attribute__((constructor)) static void start_shim_if_preloaded(void)
{
    struct module libc;
    if (module_find(gnu_get_libc_version(), &libc) && module_own()->position < libc.position)
        start_shim();
}

static int compare_with_command(const void *name, const void *command)
{
    return strcmp(name, ((const struct command *)command)->name);
}

int gl_entry_find(const char *name)
{
    const struct command *command =
        bsearch(name, gl_commands, GL_COMMAND_COUNT, sizeof *gl_commands, compare_with_command);
    return command ? (int)(command - gl_commands) : -1;
}

bool gl_entry_is_export(const void *address)
{
    extern HIDDEN const char gl_exports_start[], gl_exports_end[];
    return (uintptr_t)address >= (uintptr_t)gl_exports_start &&
           (uintptr_t)address < (uintptr_t)gl_exports_end;
}

static const struct command *open_command(void)
{
    uint32_t index = (thread_current ? thread_open_command(thread_current) : 0) - COMMAND_FIRST_GL;
    return index < GL_COMMAND_COUNT ? &gl_commands[index] : NULL;
}

bool gl_entry_is_nested(void)
{
    return open_command();
}

bool gl_entry_is_in_winsys(void)
{
    const struct command *command = open_command();
    return command && gl_winsys_has_command(command->name);
}

/* Whether the function goes through the system's dispatch table, which all its libraries share. */
static bool is_system_stub(gl_function function)
{
    static const char *const names[] = {"libGL.so",         "libOpenGL.so", "libGLESv2.so",
                                        "libGLESv1_CM.so",  "libGLX.so",    "libEGL.so",
                                        "libGLdispatch.so", "libglapi.so"};
    struct module module;
    if (!module_find((void *)function, &module))
        return true;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        /* ANGLE and gl4es have these names, but not the table. */
        if (strncmp(basename(module.path), names[i], strlen(names[i])) == 0)
            return module_symbol(module.path, "_glapi_get_current") ||
                   module_symbol(module.path, "_glapi_get_dispatch");
    }
    return false;
}

static void warn_of_hook_above(const char *swap)
{
    struct module first;
    if (module_find(dlsym_of_libc()(RTLD_DEFAULT, swap), &first) && first.path[0] &&
        first.position < module_own()->position)
        log_note("%s comes before drawprof in LD_PRELOAD. Its own GL calls count as the program's, "
                 "and swaps that it does not pass on make no frames. Put drawprof first.",
                 basename(first.path));
}

static void warn_of_hooks_above(void)
{
    static atomic_bool warned;
    if (!atomic_exchange_explicit(&warned, true, memory_order_relaxed)) {
        for (int i = 0; i < GL_WINSYS_COUNT; i++)
            warn_of_hook_above(gl_winsys_traits[i].swap);
    }
}

/* Returns the wrapper if it can stand for `function`, else `function`. */
static gl_function bind_wrapper(unsigned index, gl_function function)
{
    gl_function bound = NULL;
    if (atomic_compare_exchange_strong_explicit(&gl_next_functions[index], &bound, function,
                                                memory_order_acq_rel, memory_order_acquire)) {
        module_pin((void *)function);
        warn_of_hooks_above();
    } else if (bound != function && !(is_system_stub(bound) && is_system_stub(function))) {
        log_note("The program uses two implementations of GL. Where both have a command, calls to "
                 "the second one are not counted.");
        return function;
    }
    return gl_commands[index].wrapper;
}

/* The definition that `caller` was linked against, which may be outside the global scope. */
static gl_function find_below(const char *name, const void *caller)
{
    void *found = module_next_symbol(name);
    struct module module;
    if (!found && module_find(caller, &module))
        found = module_symbol(module.path, name);
    /* After a tail call, the caller is not the one who was linked. */
    return (gl_function)(found ? found : module_any_function(name));
}

gl_function gl_entry_unwrap(const char *name, gl_function function)
{
    if (!module_holds(module_own(), (void *)function))
        return function;
    gl_function bound = gl_entry_next(gl_entry_find(name));
    return bound ? bound : find_below(name, NULL);
}

gl_function gl_entry_offer(const char *name, gl_function function)
{
    int index = name && function ? gl_entry_find(name) : -1;
    if (index < 0)
        return function;

    os_error_state saved_error = os_save_error();
    function = gl_entry_unwrap(name, function);
    /*
     * What a driver or an overlay looks up during a call is not for the program's use. But a GL
     * call may only seem open, after a longjmp, and a change of context must never go unseen.
     */
    bool nested = gl_winsys_has_command(name) ? gl_entry_is_in_winsys() : gl_entry_is_nested();
    if (function && !nested && start_shim())
        function = bind_wrapper(index, function);
    os_restore_error(saved_error);
    return function;
}

static uint64_t return_zero(void)
{
    return 0;
}

gl_function gl_entry_bind_export(unsigned index, const void *caller)
{
    os_error_state saved_error = os_save_error();
    gl_function target = find_below(gl_commands[index].name, caller);
    if (target) {
        module_pin((void *)target);
        if (start_shim())
            target = bind_wrapper(index, target);
        atomic_store_explicit(&gl_export_destinations[index], target, memory_order_release);
    }
    os_restore_error(saved_error);
    return target ? target : (gl_function)return_zero;
}

gl_function gl_entry_beside(uint32_t command, const char *name)
{
    struct module module;
    void *found = NULL;
    if (module_find((void *)gl_entry_next(command - COMMAND_FIRST_GL), &module))
        found = module_symbol(module.path, name);
    return (gl_function)(found ? found : module_next_symbol(name));
}
