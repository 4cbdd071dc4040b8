#include <dlfcn.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/doctor/probe/probe.h"

PRINTF_LIKE(2, 0) static void say_list(const char *name, const char *format, va_list arguments)
{
    printf("\n= %s ", name);
    vprintf(format, arguments);
    putchar('\n');
    /* The driver may crash next. */
    fflush(stdout);
}

void say(const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(name, format, arguments);
    va_end(arguments);
}

void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list("missing", format, arguments);
    va_end(arguments);
    exit(EXIT_SUCCESS);
}

void *open_library(const char *name)
{
    void *library = dlopen(name, RTLD_NOW);
    if (!library)
        give_up("%s is not installed", name);
    return library;
}

void *find_symbol(void *library, const char *name)
{
    void *symbol = dlsym(library, name);
    if (!symbol)
        give_up("%s does not exist", name);
    return symbol;
}

static int say_if_drawprof(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size, (void)unused;
    if (strcmp(basename(module->dlpi_name), "libdrawprof.so") == 0)
        say("library", "%s", module->dlpi_name);
    return 0;
}

int main(int argc, char **argv)
{
    const char *what = argc > 1 ? argv[1] : "";
    if (strcmp(what, "vulkan") == 0 && argc == 3) {
        probe_vulkan((unsigned)strtoul(argv[2], NULL, 10));
    } else if (strcmp(what, "vulkan") == 0) {
        probe_vulkan_devices();
    } else if (strcmp(what, "glx") == 0) {
        probe_glx();
    } else if (strcmp(what, "egl") == 0) {
        probe_egl();
    } else if (strcmp(what, "egl-es") == 0) {
        probe_egl_es();
    } else if (strcmp(what, "sampler") == 0) {
        probe_sampler();
    } else {
        fputs("This program is a part of `drawprof doctor`.\n", stderr);
        return 2;
    }
    dl_iterate_phdr(say_if_drawprof, NULL);
    return EXIT_SUCCESS;
}
