#include "cli/run/linux/installation.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>

#include "cli/run/child.h"
#include "cli/run/linux/layer_search.h"
#include "cli/run/path_list.h"
#include "cli/ui/messages.h"
#include "common/os/file.h"
#include "common/util/checked_alloc.h"

#define LIBRARY_NAME OS_LIBRARY_NAME("drawprof")

static void resolve(const char *bindir, const char *relative, const char *needed,
                    char folder[PATH_MAX])
{
    char *path = text_join(bindir, "/", relative);
    char *needed_path = text_join(path, "/", needed);
    if (!os_file_is_readable(needed_path) || !realpath(path, folder))
        fail("the installation is incomplete: %s: %s", needed_path, strerror(errno));
    if (strpbrk(folder, ":;"))
        fail("%s cannot stand in a search path: move drawprof to a folder without : or ;", folder);
    free(needed_path);
    free(path);
}

struct installation installation_find(void)
{
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self))
        fail("cannot tell where drawprof is installed: /proc/self/exe: %s", strerror(errno));
    const char *bindir = dirname(self);
    struct installation installation = {0};
    resolve(bindir, LIBDIR_FROM_BINDIR, LIBRARY_NAME, installation.libdir);
    resolve(bindir, DATADIR_FROM_BINDIR, "vulkan/implicit_layer.d", installation.datadir);

    char *library_32 = text_join(installation.libdir, "/", FOLDER_32 "/" LIBRARY_NAME);
    if (os_file_is_readable(library_32))
        resolve(installation.libdir, FOLDER_32, LIBRARY_NAME, installation.libdir_32);
    free(library_32);
    /* LD_PRELOAD splits at spaces, so such a path cannot stand in it. */
    installation.needs_library_path = strchr(installation.libdir, ' ') != NULL;
    return installation;
}

/*
 * A full path survives launch scripts that replace LD_LIBRARY_PATH. In it, each process's dynamic
 * linker turns $PLATFORM into its processor's name, and so finds the library of its own word size.
 * For a bare name it passes over the other size in silence.
 */
char *installation_preload(const struct installation *installation)
{
    return text_join(installation->needs_library_path ? "" : installation->libdir,
                     installation->libdir_32[0] ? "/$PLATFORM/" : "/", LIBRARY_NAME);
}

static void enable_shim(const struct installation *installation)
{
    if (installation->needs_library_path) {
        path_list_add("LD_LIBRARY_PATH", "", installation->libdir, AT_BACK);
        if (installation->libdir_32[0])
            path_list_add("LD_LIBRARY_PATH", "", installation->libdir_32, AT_BACK);
    }
    /* We go first: other dlsym hooks may not pass a call on. */
    char *library = installation_preload(installation);
    path_list_add("LD_PRELOAD", "", library, AT_FRONT);
    free(library);
    /* Else sharun, the launcher in many emulators' AppImages, drops the preload. */
    child_set_variable("SHARUN_ALLOW_LD_PRELOAD", "1");
    /* Else a program built with AddressSanitizer refuses to start behind a preload. */
    path_list_add("ASAN_OPTIONS", "", "verify_asan_link_order=0", AT_FRONT);
}

void installation_enable(const struct installation *installation, enum api_setting api)
{
    if (api != API_SETTING_GL)
        layer_search_enable(installation->datadir);
    if (api != API_SETTING_VULKAN)
        enable_shim(installation);
}

/* Only the program's own files would tell. */
void installation_warn(const struct installation *installation, enum api_setting api)
{
    (void)installation, (void)api;
}

void installation_print_limits(const struct installation *installation, enum api_setting api,
                               struct printer *printer)
{
    print_sentence(printer, "  - ",
                   "It runs in a sandbox or container that hides drawprof's files or the "
                   "capture's folder. For a Flatpak, use: drawprof run flatpak run APP");
    if (!installation->libdir_32[0])
        print_sentence(printer, "  - ",
                       "It is 32-bit, and this drawprof was built without its 32-bit library.");
    if (installation->needs_library_path && api != API_SETTING_VULKAN)
        print_sentence(printer, "  - ",
                       "It uses OpenGL, and its launcher replaces LD_LIBRARY_PATH: move drawprof "
                       "to a path without a space.");
    print_sentence(printer, "  - ",
                   "It is statically linked or setuid, or its launcher clears the environment or "
                   "replaces LD_PRELOAD.");
}
