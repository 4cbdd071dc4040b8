/*
 * The loader looks in XDG_CONFIG_DIRS, /etc, XDG_DATA_HOME and XDG_DATA_DIRS, in that order. Of two
 * layers with one name, 1.3.239 takes the last and 1.3.250 the first. Newer ones can be told.
 */
#include "cli/run/linux/layer_search.h"

#include <stdlib.h>
#include <string.h>

#include "cli/run/child.h"
#include "cli/run/path_list.h"
#include "common/os/file.h"
#include "common/util/checked_alloc.h"

#define LAYERS "vulkan/implicit_layer.d"
#define USUAL_DATA_DIRS "/usr/local/share:/usr/share"

struct folders {
    bool has_ours, has_other;
};

static void note_manifest(const char *name, void *found)
{
    *(bool *)found |= strncmp(name, "drawprof", strlen("drawprof")) == 0;
}

static struct folders look_through(const char *list, const char *datadir)
{
    struct folders found = {0};
    char *copy = CHECK_ALLOC(strdup(list));
    for (char *rest = copy, *folder; (folder = strsep(&rest, ":"));) {
        char *layers = text_join(folder, "/", LAYERS);
        if (os_is_same_file(os_file_status_of(folder), os_file_status_of(datadir)))
            found.has_ours = true;
        else
            os_list_folder(layers, note_manifest, &found.has_other);
        free(layers);
    }
    free(copy);
    return found;
}

static const char *variable_or(const char *variable, const char *fallback)
{
    const char *value = getenv(variable);
    return value && *value ? value : fallback;
}

/* Spelt another way, because the loader drops a path that it has had before. */
static void add_again(const char *variable, const char *fallback, const char *datadir,
                      const char *ending, enum list_end end)
{
    char *folder = text_join(datadir, "/", ending);
    path_list_add(variable, fallback, folder, end);
    free(folder);
}

void layer_search_enable(const char *datadir)
{
    char *usual_home = text_join(variable_or("HOME", ""), "/", ".local/share");
    char *early_list = text_join("/etc", ":", variable_or("XDG_DATA_HOME", usual_home));
    struct folders early = look_through(early_list, datadir);
    struct folders late = look_through(variable_or("XDG_DATA_DIRS", USUAL_DATA_DIRS), datadir);
    free(early_list);
    free(usual_home);

    child_set_variable("DRAWPROF", "1");
    path_list_add("XDG_DATA_DIRS", USUAL_DATA_DIRS, datadir, AT_FRONT);
    /* Only where it must be: the layer then lies below the other implicit ones. */
    if (late.has_other)
        add_again("XDG_DATA_DIRS", "", datadir, ".", AT_BACK);
    /* Never a folder that all programs share, whose files they would take for settings. */
    if (early.has_other && !early.has_ours && !late.has_ours)
        add_again("XDG_CONFIG_DIRS", "/etc/xdg", datadir, "./.", AT_FRONT);

    /* Once the first of these is set, a loader that knows them looks nowhere else. */
    char *layers = text_join(datadir, "/", LAYERS);
    path_list_add(getenv("VK_IMPLICIT_LAYER_PATH") ? "VK_IMPLICIT_LAYER_PATH"
                                                   : "VK_ADD_IMPLICIT_LAYER_PATH",
                  "", layers, AT_FRONT);
    free(layers);
}
