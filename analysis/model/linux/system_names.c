#include "analysis/model/system_names.h"

#include <string.h>

#include "common/util/glob.h"
#include "common/util/macros.h"

static const char *const compiler_prefixes[] = {
    "libLLVM", "libnvidia-glvkspirv", "libnvidia-gpucomp", "libnvidia-nvvm", "libamd_comgr"};

bool system_module_is_driver(const char *module)
{
    static const char *const drivers[] = {
        "libvulkan_*", "*_dri.so", "libgallium*", "libGLX_*",  "libEGL_*",           "libnvidia-*",
        "libcuda.so*", "amdvlk*",  "libmali*",    "libMali.*", "libvk_swiftshader*",
    };
    for (size_t i = 0; i < COUNT_OF(drivers); i++) {
        if (glob_matches(drivers[i], module))
            return true;
    }
    return false;
}

bool system_module_is_shader_compiler(const char *module)
{
    for (size_t i = 0; i < COUNT_OF(compiler_prefixes); i++) {
        if (strncmp(module, compiler_prefixes[i], strlen(compiler_prefixes[i])) == 0)
            return true;
    }
    return false;
}
