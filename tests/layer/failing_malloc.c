/* Preloaded, it fails allocation number FAIL_ALLOCATION of those that libdrawprof.so makes. */
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/util/macros.h"

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static bool fails(void *caller)
{
    static const char fact[] = "= failed malloc\n";
    static atomic_long count;
    Dl_info place;
    const char *chosen = getenv("FAIL_ALLOCATION");
    if (!chosen || !dladdr(caller, &place) || !strstr(place.dli_fname, "libdrawprof.so") ||
        atomic_fetch_add_explicit(&count, 1, memory_order_relaxed) + 1 != strtol(chosen, NULL, 10))
        return false;
    bool told = write(STDOUT_FILENO, fact, sizeof fact - 1) > 0;
    errno = ENOMEM;
    return told;
}

EXPORT void *malloc(size_t size)
{
    return fails(__builtin_return_address(0)) ? NULL : __libc_malloc(size);
}

EXPORT void *calloc(size_t nmemb, size_t size)
{
    return fails(__builtin_return_address(0)) ? NULL : __libc_calloc(nmemb, size);
}

EXPORT void *realloc(void *ptr, size_t size)
{
    return fails(__builtin_return_address(0)) ? NULL : __libc_realloc(ptr, size);
}

EXPORT void *aligned_alloc(size_t alignment, size_t size)
{
    return fails(__builtin_return_address(0)) ? NULL : __libc_memalign(alignment, size);
}
