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

/* Wine's two sides. A game's own copy of such a library may be spelt in capitals. */
static bool module_is_wine(const char *name)
{
    static const char *const modules[] = {
        "ntdll.so",     "ntdll.dll",     "kernel32.dll",   "kernelbase.dll",   "win32u.so",
        "win32u.dll",   "user32.dll",    "gdi32.dll",      "ucrtbase.dll",     "msvcrt.dll",
        "msvcp140.dll", "winevulkan.so", "winevulkan.dll", "vulkan-1.dll",     "opengl32.so",
        "opengl32.dll", "winex11.so",    "winewayland.so", "vcruntime140.dll",
    };
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        if (strcasecmp(modules[i], name) == 0)
            return true;
    }
    return false;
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
    return module_is_wine(name);
}

bool function_is_system(const char *name, const char *module)
{
    return module_is_system(module) || glob_matches("std::*", name) ||
           glob_matches("__gthread*", name);
}
