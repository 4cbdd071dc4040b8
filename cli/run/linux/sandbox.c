#include "cli/run/sandbox.h"

#include <string.h>
#include <unistd.h>

#include "cli/run/child.h"
#include "cli/run/linux/flatpak.h"
#include "cli/run/linux/installation.h"
#include "cli/run/path_list.h"
#include "cli/ui/messages.h"
#include "common/capture/location.h"
#include "common/os/file.h"
#include "common/settings/settings_file.h"
#include "common/util/checked_alloc.h"

static bool lies_in(const char *path, const char *folder)
{
    return strncmp(path, folder, strlen(folder)) == 0;
}

/* Changes `folder` to where it is in the sandbox. Only `part` of it is shared. */
static void share_installed(struct flatpak_run *flatpak, char folder[PATH_MAX], const char *part)
{
    char *path = text_join(folder, "/", part);
    if (lies_in(path, "/usr/")) {
        flatpak_share_system(flatpak);
        char *moved = text_join(FLATPAK_HOST, "", folder);
        snprintf(folder, PATH_MAX, "%s", moved);
        free(moved);
    } else {
        flatpak_share(flatpak, path, false);
    }
    free(path);
}

/* XDG_DATA_DIRS is the runtime's. Loaders without the first variable take the explicit layer. */
static void enable_layer(struct flatpak_run *flatpak, const struct installation *inside)
{
    char *implicit = text_join(inside->datadir, "/", "vulkan/implicit_layer.d");
    char *explicit = text_join(inside->datadir, "/", "vulkan/explicit_layer.d");
    flatpak_prepend(flatpak, "VK_ADD_IMPLICIT_LAYER_PATH", implicit, NULL);
    flatpak_prepend(flatpak, "VK_ADD_LAYER_PATH", explicit, NULL);
    flatpak_prepend(flatpak, "VK_INSTANCE_LAYERS", LAYER_NAME, getenv("VK_INSTANCE_LAYERS"));
    free(implicit);
    free(explicit);
}

static void enable_shim(struct flatpak_run *flatpak, const struct installation *inside)
{
    char *library = installation_preload(inside);
    flatpak_prepend(flatpak, "LD_PRELOAD", library, NULL);
    free(library);
    if (inside->needs_library_path) {
        char *folders = text_join(inside->libdir, ":", inside->libdir_32);
        flatpak_prepend(flatpak, "LD_LIBRARY_PATH", folders, NULL);
        free(folders);
    }
}

static void bring_in_libraries(struct flatpak_run *flatpak, struct installation inside,
                               enum api_setting api)
{
    share_installed(flatpak, inside.libdir, "");
    share_installed(flatpak, inside.datadir, "vulkan");
    if (api != API_SETTING_GL)
        enable_layer(flatpak, &inside);
    if (api != API_SETTING_VULKAN)
        enable_shim(flatpak, &inside);
}

/* Flatpak refuses "..", and shares only what exists. The sandbox has its own /dev and /proc. */
static bool find_shareable(const char *path, char real[PATH_MAX])
{
    return !lies_in(path, "/dev/") && !lies_in(path, "/proc/") && realpath(path, real) &&
           strcmp(real, "/") != 0;
}

static void share_input(struct flatpak_run *flatpak, const char *variable, const char *path)
{
    char real[PATH_MAX];
    if (!find_shareable(path, real))
        return;
    flatpak_share(flatpak, real, false);
    if (strcmp(real, path) != 0)
        child_set_variable(variable, real);
}

/* The whole folder, since a second process and `drawprof control` put files beside the first. */
static void share_output(struct flatpak_run *flatpak, const struct setting *setting,
                         const char *path, struct text *shared)
{
    bool is_folder = setting == setting_named("shader-dir") || !*os_file_name_of(path) ||
                     os_file_kind_of(path) == OS_FILE_FOLDER;
    const char *name = is_folder ? "" : os_file_name_of(path);
    char folder[PATH_MAX], real[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(strlen(path) - strlen(name)), path);
    if ((is_folder && !os_make_folder(folder)) || !find_shareable(folder, real))
        return;
    flatpak_share(flatpak, real, true);
    text_append(shared, "%s%s", shared->length ? " and " : "", real);

    char *inside;
    CHECK_ALLOC(asprintf(&inside, "%s/%s", real, name) >= 0);
    child_set_variable(setting->variable, inside);
    free(inside);
}

static void share_paths(struct flatpak_run *flatpak, const struct run_settings *settings)
{
    char bytes[2 * PATH_MAX], default_folder[PATH_MAX];
    struct text shared = TEXT_IN(bytes);
    share_input(flatpak, SETTINGS_FILE_VARIABLE, settings->origins.file);
    for (const struct setting *each = setting_table; each < setting_table + setting_count; each++) {
        const char *path = (const char *)&settings->settings + each->offset;
        /* The app has a state folder of its own, where no command would look. */
        if (each == setting_named("out") && !*path && capture_default_folder(default_folder))
            path = default_folder;
        if (!each->is_path || !setting_takes_as_path(each, path))
            continue;
        if (each->is_input)
            share_input(flatpak, each->variable, path);
        else
            share_output(flatpak, each, path, &shared);
    }
    if (shared.length)
        tell("for this run only, %s may write in %s", *flatpak->app, bytes);
}

/* They would pass by themselves, but not with --clear-env or through flatpak-spawn. */
static void pass_variables(struct flatpak_run *flatpak)
{
    for (char **each = environ; *each; each++) {
        const char *equals = strchr(*each, '=');
        if (!equals || !lies_in(*each, "DRAWPROF"))
            continue;
        char *name = CHECK_ALLOC(strndup(*each, (size_t)(equals - *each)));
        if (!flatpak_sets(flatpak, name))
            flatpak_set(flatpak, name, equals + 1);
        free(name);
    }
}

char **sandbox_command(char **argv, const struct installation *installation,
                       const struct run_settings *settings)
{
    static struct flatpak_run flatpak;
    if (settings_say_disabled() || !flatpak_find(&flatpak, argv))
        return argv;
    bring_in_libraries(&flatpak, *installation, settings->api);
    share_paths(&flatpak, settings);
    pass_variables(&flatpak);
    if (strcmp(settings->settings.sample, "off") != 0 &&
        settings->settings.sample_source != SAMPLE_SOURCE_TIMER && !flatpak_allows_devel(&flatpak))
        tell("Flatpak denies perf, so stacks are sampled with timers. `flatpak run --allow=devel` "
             "would allow perf, with its full rate and exact waits, but also lets the app use "
             "ptrace.");
    return flatpak_command(&flatpak);
}
