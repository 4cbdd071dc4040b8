/*
 * usage: gl_plugin_host PLUGIN [ARGUMENTS]. Runs a library's main, keeping its symbols local.
 * PLUGIN_FLAGS may hold other flags for dlopen, as a number.
 */
#include <dlfcn.h>

#include "tests/gl_shim/check.h"

int main(int argc, char **argv)
{
    CHECK(argc >= 2);
    const char *flags = getenv("PLUGIN_FLAGS");
    void *plugin = dlopen(argv[1], flags ? (int)strtol(flags, NULL, 10) : RTLD_NOW | RTLD_LOCAL);
    CHECK(plugin);
    return ((int (*)(int, char **))dlsym(plugin, "main"))(argc - 1, argv + 1);
}
