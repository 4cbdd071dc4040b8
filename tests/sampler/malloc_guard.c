/* A preload that ends the process if the allocator is entered on a signal stack. */
#include <signal.h>
#include <stdlib.h>

#include "common/util/macros.h"

void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *memory, size_t size) __asm__("__libc_realloc");

static void check(void)
{
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_ONSTACK)
        abort();
}

EXPORT void *malloc(size_t size)
{
    check();
    return libc_malloc(size);
}

EXPORT void *calloc(size_t nmemb, size_t size)
{
    check();
    return libc_calloc(nmemb, size);
}

EXPORT void *realloc(void *ptr, size_t size)
{
    check();
    return libc_realloc(ptr, size);
}
