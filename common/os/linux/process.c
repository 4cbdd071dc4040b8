#include "common/os/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "common/os/linux/mappings.h"
#include "common/os/linux/procfs.h"

os_error_state os_save_error(void)
{
    return errno;
}

void os_restore_error(os_error_state state)
{
    errno = state;
}

uint32_t os_process_id(void)
{
    return (uint32_t)getpid();
}

const char *os_variable(const char *name)
{
    return getenv(name);
}

/* Wine writes a Unix or Windows path over argv[0], and libc's short name points into its middle. */
const char *os_program_name(void)
{
    const char *backslash = strrchr(program_invocation_name, '\\');
    const char *name = basename(backslash ? backslash + 1 : program_invocation_name);
    return name[0] ? name : "program";
}

bool os_process_is_privileged(void)
{
    return getauxval(AT_SECURE);
}

bool os_main_thread_ended_leaving(unsigned count)
{
    char status[512], state;
    unsigned threads;
    const char *after_name =
        procfs_read("/proc/self/stat", status, sizeof status) > 0 ? strrchr(status, ')') : NULL;
    return after_name &&
           sscanf(after_name,
                  ") %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %u", &state,
                  &threads) == 2 &&
           state == 'Z' && threads <= 1 + count;
}

static os_exit_function *_Atomic at_exit;

void os_at_exit(os_exit_function *run)
{
    at_exit = run;
}

/* Destructors run after the program's atexit handlers, and this one after the library's others. */
__attribute__((destructor(101))) static void run_at_exit(void)
{
    os_exit_function *run = at_exit;
    if (run)
        run(true);
}

void os_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    pthread_atfork(before, in_parent, in_child);
}

bool os_parse_number(const char *text, double *number)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    char *end;
    *number = strtod_l(text, &end, plain);
    freelocale(plain);
    return end != text && !*end;
}

/* The loader's name for a library may be relative or a link. The kernel's is neither. */
const char *os_find_own_library(struct os_own_library *library)
{
    char *maps = procfs_read_whole("/proc/self/maps"), *lines = maps;
    uintptr_t here = (uintptr_t)os_find_own_library;
    bool found = false;
    for (struct mapping mapping; !found && mappings_take_next(&lines, &mapping);) {
        const char *last_slash = strrchr(mapping.path, '/');
        if (here < mapping.start || here >= mapping.end || !last_slash)
            continue;
        library->code_start = mapping.start;
        library->code_end = mapping.end;
        found = snprintf(library->folder, PATH_MAX, "%.*s", (int)(last_slash - mapping.path),
                         mapping.path) < PATH_MAX;
    }
    free(maps);
    return found ? NULL : "/proc/self/maps cannot be read";
}

const char *os_library_name_at(uintptr_t address)
{
    Dl_info found;
    return dladdr((void *)address, &found) && found.dli_fname ? basename(found.dli_fname) : NULL;
}

const char *os_load_function(const char *path, const char *name, void **function)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    *function = library ? dlsym(library, name) : NULL;
    if (*function)
        return NULL;
    const char *error = dlerror();
    return error ? error : "the library did not load";
}
