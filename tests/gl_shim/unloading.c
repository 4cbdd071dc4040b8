/*
 * usage: gl_unloading earlier|provider OTHER_LIBRARY FAKE_GLES
 * Calls an export that only a local library can serve. While the shim searches for that, another
 * thread closes an earlier library, or the provider itself.
 */
#include <dlfcn.h>
#include <pthread.h>

#include "common/util/macros.h"
#include "tests/gl_shim/check.h"

extern const char *glGetString(unsigned name) __attribute__((weak));

static void *earlier, *provider;
static const char *earlier_path;

static void *close_library(void *handle)
{
    CHECK(dlclose(handle) == 0);
    return NULL;
}

static void close_on_another_thread(void **handle)
{
    pthread_t thread;
    if (*handle)
        CHECK(!pthread_create(&thread, NULL, close_library, *handle) &&
              !pthread_join(thread, NULL));
    *handle = NULL;
}

EXPORT void *dlmopen(Lmid_t nsid, const char *file, int mode)
{
    void *handle = ((__typeof__(&dlmopen))dlsym(RTLD_NEXT, "dlmopen"))(nsid, file, mode);
    if (earlier && is(file, earlier_path))
        close_on_another_thread(&earlier);
    return handle;
}

EXPORT int dladdr1(const void *address, Dl_info *info, void **extra_info, int flags)
{
    int found =
        ((__typeof__(&dladdr1))dlsym(RTLD_NEXT, "dladdr1"))(address, info, extra_info, flags);
    close_on_another_thread(&provider);
    return found;
}

int main(int argc, char **argv)
{
    CHECK(argc == 4 && glGetString);
    earlier_path = argv[2];
    void *first = dlopen(argv[2], RTLD_LAZY), *second = dlopen(argv[3], RTLD_LAZY);
    CHECK(first && second);
    if (is(argv[1], "earlier"))
        earlier = first;
    else
        provider = second;
    const char *renderer = glGetString(0x1f01);
    CHECK(!earlier && !provider);
    CHECK(renderer && is(renderer, "Fake GPU"));
    return 0;
}
