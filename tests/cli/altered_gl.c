/* Mesa's EGL as a vendor library for libglvnd, with timestamps that count twice as fast. */
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

#include "common/util/macros.h"

typedef void *look_up_function(const char *name);

/* The beginning of libglvnd's __EGLapiImports. */
struct imports {
    void *get_platform_display, *get_supports_api, *get_vendor_string;
    look_up_function *get_proc_address;
};

typedef unsigned main_function(uint32_t version, const void *exports, void *vendor,
                               struct imports *imports);
EXPORT main_function __egl_Main;

static look_up_function *real_look_up;
static void (*real_get_result)(unsigned query, unsigned what, uint64_t *value);

static void get_result(unsigned query, unsigned what, uint64_t *value)
{
    real_get_result(query, what, value);
    if (*value > 1) /* a time, and not whether there is one */
        *value *= 2;
}

static void *look_up(const char *name)
{
    void *real = real_look_up(name);
    if (strcmp(name, "glGetQueryObjectui64v") != 0)
        return real;
    real_get_result = real;
    return get_result;
}

unsigned __egl_Main(uint32_t version, const void *exports, void *vendor, struct imports *imports)
{
    void *mesa = dlopen("libEGL_mesa.so.0", RTLD_NOW);
    if (!mesa || !((main_function *)dlsym(mesa, __func__))(version, exports, vendor, imports))
        return 0;
    real_look_up = imports->get_proc_address;
    imports->get_proc_address = look_up;
    return 1;
}
