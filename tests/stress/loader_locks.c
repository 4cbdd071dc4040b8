/*
 * The Vulkan loader destroys its locks at exit, while other threads still take them, and TSan
 * reports that. A suppression that names the loader would match drawprof too, which the loader
 * calls. So those locks are simply left as they are.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

#include "common/util/macros.h"

static int (*destroy)(pthread_mutex_t *mutex);

__attribute__((constructor)) static void find_destroy(void)
{
    destroy = (int (*)(pthread_mutex_t *))dlsym(RTLD_NEXT, "pthread_mutex_destroy");
}

EXPORT int pthread_mutex_destroy(pthread_mutex_t *mutex)
{
    Dl_info owner;
    bool is_loaders = dladdr(mutex, &owner) && strstr(owner.dli_fname, "/libvulkan.so");
    return is_loaders || !destroy ? 0 : destroy(mutex);
}
