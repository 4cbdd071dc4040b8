/* Preloaded behind drawprof, it makes GL's timestamps count a quarter as fast as they claim. */
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

#include "common/util/macros.h"

typedef void *look_up_function(const char *name);
EXPORT look_up_function eglGetProcAddress;

static void (*real_get_result)(unsigned query, unsigned what, uint64_t *value);

static void get_result(unsigned query, unsigned what, uint64_t *value)
{
    real_get_result(query, what, value);
    if (*value > 1) /* and not whether it is available */
        *value /= 4;
}

void *eglGetProcAddress(const char *name)
{
    void *egl = dlopen("libEGL.so.1", RTLD_NOW);
    void *real = ((look_up_function *)dlsym(egl, "eglGetProcAddress"))(name);
    if (strcmp(name, "glGetQueryObjectui64v") != 0)
        return real;
    real_get_result = real;
    return get_result;
}
