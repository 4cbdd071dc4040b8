/* Another library that hooks dlsym. It answers for one name of its own. */
#include <dlfcn.h>
#include <string.h>

#include "common/util/macros.h"

EXPORT void *dlsym(void *handle, const char *name)
{
    static char answer;
    void *(*real)(void *, const char *) =
        (__typeof__(real))dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    return name[0] == 'k' && strcmp(name, "known_to_the_hook") == 0 ? &answer : real(handle, name);
}
