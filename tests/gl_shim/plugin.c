/* A library that is linked with GLES, which nothing else in its process is. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>

#include "common/util/macros.h"

EXPORT bool plugin_finds(const char *name);

bool plugin_finds(const char *name)
{
    return dlsym(RTLD_DEFAULT, name) != NULL;
}
