#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "cli/doctor/probe/probe.h"

const char vulkan_loader_name[] = "libvulkan.so.1";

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

void say_drawprof_libraries(void)
{
    dl_iterate_phdr(say_if_drawprof, NULL);
}
