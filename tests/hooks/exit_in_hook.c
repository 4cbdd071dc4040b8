/*
 * exit_in_hook NUMBER: draws, until drawprof has just taken that one of its mutexes, counted in the
 * order of their first use. A signal handler then exits. Prints a line for each wait of the exit
 * that ends in vain.
 */
#include <dlfcn.h>
#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/layer/support/facts.h"
#include "tests/layer/support/gpu.h"
#include "tests/stress/stress.h"

#define INTERPOSED __attribute__((visibility("default")))
#define NEXT(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static _Thread_local bool is_armed, is_exiting;
static size_t chosen, seen_count;
static const void *seen[64];

void count_no_call(const char *command) __asm__("__wrap_facts_count_call");
void count_no_call(const char *command)
{
    (void)command;
}

static void leave(int number)
{
    (void)number;
    is_armed = false;
    is_exiting = true;
    exit(0); /* NOLINT(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c): the point */
}

static void note_lock(const void *mutex, const void *caller)
{
    Dl_info info;
    if (!is_armed || !dladdr(caller, &info) || !strstr(info.dli_fname, "libdrawprof"))
        return;
    for (size_t i = 0; i < seen_count; i++) {
        if (seen[i] == mutex)
            return;
    }
    if (seen_count == chosen)
        raise(SIGALRM);
    seen[seen_count++] = mutex;
}

INTERPOSED int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    static int (*_Atomic next)(pthread_mutex_t *);
    if (!next)
        next = NEXT(pthread_mutex_lock);
    int result = next(mutex);
    note_lock(mutex, __builtin_return_address(0));
    return result;
}

INTERPOSED int sem_clockwait(sem_t *sem, clockid_t clock, const struct timespec *abstime)
{
    int result = NEXT(sem_clockwait)(sem, clock, abstime);
    int error = errno;
    if (is_exiting && result != 0)
        puts("waited in vain");
    errno = error;
    return result;
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 2);
    chosen = strtoul(argv[1], NULL, 10) % COUNT_OF(seen);
    signal(SIGALRM, leave);
    /* This leaves volk with the loader's entry points. */
    VkInstance instance = instance_create((struct gpu_options){.windows = true});
    vkDestroyInstance(instance, NULL);
    struct vulkan_user *vulkan = vulkan_open(false);
    struct gl_user *gl = gl_open();
    for (int frame = 0; frame < 12; frame++) {
        is_armed = frame > 1;
        vulkan_draw(vulkan, "scene");
        gl_frame(gl, "scene");
    }
    is_armed = false;
    puts("no such mutex");
    return 0;
}
