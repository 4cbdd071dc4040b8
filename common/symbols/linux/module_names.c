#include "common/symbols/module_names.h"

#include <string.h>

#include "common/capture/records_sample.h"
#include "common/util/glob.h"
#include "common/util/macros.h"

const char *module_name_of(const char *path)
{
    return basename(path);
}

bool module_is_drawprof(const char *name)
{
    return strcmp(name, "libdrawprof.so") == 0;
}

bool module_is_system(const char *name)
{
    static const char *const modules[] = {
        "libc.so*",      "libc-2*",   "libpthread*",  "ld-linux*",      "libstdc++*",
        "libc++*",       "libSDL?-*", "libSDL3.*",    "libasan.*",      "libtsan.*",
        "libvulkan.so*", "libGL.so*", "libGLX.so*",   "libGLdispatch*", "libEGL.so*",
        "libxcb*",       "libX11*",   "libwayland-*", VDSO_MODULE_NAME,
    };
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        if (glob_matches(modules[i], name))
            return true;
    }
    return false;
}

bool function_is_system(const char *name, const char *module)
{
    return module_is_system(module) || glob_matches("std::*", name) ||
           glob_matches("__gthread*", name);
}
