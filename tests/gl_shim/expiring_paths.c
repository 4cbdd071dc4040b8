/*
 * To preload. The path of a library holds only inside dl_iterate_phdr, since another thread's
 * dlclose may free it. This takes every path away at once, so that a later use crashes.
 */
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <sys/mman.h>

#include "common/util/macros.h"
#include "tests/gl_shim/check.h"

typedef int visitor(struct dl_phdr_info *info, size_t size, void *argument);

struct path_visit {
    visitor *visit;
    void *argument;
    char *path;
};

static int visit_with_copy(struct dl_phdr_info *info, size_t size, void *argument)
{
    const struct path_visit *visit = argument;
    struct dl_phdr_info copy = *info;
    snprintf(visit->path, PATH_MAX, "%s", info->dlpi_name);
    copy.dlpi_name = visit->path;
    return visit->visit(&copy, size, visit->argument);
}

EXPORT int dl_iterate_phdr(visitor *callback, void *data)
{
    static __typeof__(dl_iterate_phdr) *next;
    if (!next)
        next = (__typeof__(next))dlsym(RTLD_NEXT, "dl_iterate_phdr");
    char *path = mmap(NULL, PATH_MAX, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(path != MAP_FAILED);
    int result = next(visit_with_copy, &(struct path_visit){callback, data, path});
    CHECK(mprotect(path, PATH_MAX, PROT_NONE) == 0);
    return result;
}
