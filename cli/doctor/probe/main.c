#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/doctor/probe/probe.h"
#include "cli/doctor/probe/scenes.h"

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

int main(int argc, char **argv)
{
    const char *what = argc > 1 ? argv[1] : "";
    if (argc == 5) {
        probe_scene(strcmp(what, "vulkan") == 0 ? &vulkan_renderer : &gl_renderer, argv[2], argv[3],
                    (uint32_t)strtoul(argv[4], NULL, 10));
    } else if (strcmp(what, "counters") == 0 && argc == 3) {
        return probe_counters(argv[2]) ? EXIT_SUCCESS : 2;
    } else if (strcmp(what, "vulkan") == 0 && argc == 3) {
        probe_vulkan((unsigned)strtoul(argv[2], NULL, 10));
    } else if (strcmp(what, "vulkan") == 0) {
        probe_vulkan_devices();
    } else if (strcmp(what, "sampler") == 0) {
        probe_sampler();
    } else if (!probe_gl(what)) {
        fputs("This program is a part of `drawprof doctor`.\n", stderr);
        return 2;
    }
    say_drawprof_libraries();
    return EXIT_SUCCESS;
}
