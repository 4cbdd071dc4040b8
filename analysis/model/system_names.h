/* What the names of the system's functions and libraries tell. Each system has a back end. */
#pragma once

#include <stdbool.h>

enum wait_kind {
    WAIT_UNKNOWN,
    WAIT_SLEEP,
    WAIT_THREAD, /* on a lock, a condition or the like */
    WAIT_SYSTEM, /* a file, a socket or any other system call */
};

/* For a function of the system's libraries that is in a blocked stack. */
enum wait_kind system_function_wait_kind(const char *function);

/* Whether a driver loads this module to compile shaders. */
bool system_module_is_shader_compiler(const char *module);
