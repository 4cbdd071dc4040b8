/* The ways in which programs find GL, GLX and EGL. */
#pragma once

#include <stdbool.h>

typedef void (*route_function)(void);

/*
 * `name` is linked, dlsym, default (RTLD_DEFAULT), getproc or getproc-arb. FAKE_GLES in the
 * environment names a library to open in place of the system's.
 */
void route_choose(const char *name, bool egl, bool es);
void route_close(void);

route_function route_find(const char *name);

/* For extensions, which only GetProcAddress has. */
route_function route_find_extension(const char *name);

/* A function of the window system, with its declared type. */
#define ROUTED(function) ((__typeof__(&(function)))route_find(#function))

/* NULL if the program is not linked with the function. */
route_function route_linked(const char *name);
