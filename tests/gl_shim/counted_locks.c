/* To preload. Counts the mutexes that libdrawprof.so locks on a thread. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

#include "common/util/macros.h"

static _Thread_local bool is_counting;
static _Thread_local unsigned count;

/* Since this thread's first call of it. */
EXPORT unsigned count_drawprof_locks(void);

unsigned count_drawprof_locks(void)
{
    is_counting = true;
    return count;
}

EXPORT int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    static __typeof__(pthread_mutex_lock) *_Atomic next;
    if (!next)
        next = (__typeof__(&pthread_mutex_lock))dlsym(RTLD_NEXT, "pthread_mutex_lock");
    Dl_info caller;
    if (is_counting && dladdr(__builtin_return_address(0), &caller))
        count += strstr(caller.dli_fname, "/libdrawprof.so") != NULL;
    return next(mutex);
}
