/*
 * Draws, presents and marks a zone, and prints what it sees of drawprof. With PRETEND_SECURE in the
 * environment it tells its libraries what the kernel tells those of a setuid program.
 */
#include <drawprof.h>
#include <glob.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

#include "tests/sampler/stub_driver.h"

/* The kernel's auxiliary vector follows the environment. */
static void pretend_if_asked(int argc, char **argv, char **variables)
{
    (void)argc, (void)argv;
    int asked = 0;
    for (; *variables; variables++)
        asked |= strcmp(*variables, "PRETEND_SECURE=1") == 0;
    for (ElfW(auxv_t) *entry = (void *)(variables + 1); entry->a_type != AT_NULL; entry++) {
        if (asked && entry->a_type == AT_SECURE)
            entry->a_un.a_val = 1;
    }
}

/* Before the constructor of any library. */
__attribute__((section(".preinit_array"), used)) static __typeof__(pretend_if_asked) *const first =
    pretend_if_asked;

int main(void)
{
    DRAWPROF_ZONE("main");
    static int display, surface;
    glClear(0);
    unsigned swapped = eglSwapBuffers(&display, &surface);

    glob_t threads;
    if (glob("/proc/self/task/*", GLOB_NOSORT, NULL, &threads) != 0)
        return 1;
    printf("= secure %lu\n= swapped %u\n= present %d\n= threads %zu\n", getauxval(AT_SECURE),
           swapped, drawprof_is_present(), threads.gl_pathc);
    globfree(&threads);
    return 0;
}
