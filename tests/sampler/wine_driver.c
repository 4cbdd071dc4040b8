/*
 * The Linux side of a Windows driver, preloaded into Wine. It stands for winevulkan.so, which would
 * need a display and a full prefix, and is called through the same dispatcher.
 */
#include <stdio.h>
#include <stdlib.h>

#include "tests/sampler/stub_driver.h"

static int clear(void *rounds)
{
    glClear((unsigned)(uintptr_t)rounds);
    return 0;
}

static int present(void *surface)
{
    return (int)eglSwapBuffers(surface, surface);
}

__attribute__((constructor)) static void announce(void)
{
    static int (*const functions[])(void *) = {clear, present};
    char address[32];
    snprintf(address, sizeof address, "%zu", (size_t)functions);
    setenv("DRIVER_FUNCTIONS", address, 1);
}
