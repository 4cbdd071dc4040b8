#include "cli/run/sandbox.h"

#include <string.h>
#include <unistd.h>

#include "cli/run/child.h"
#include "cli/run/linux/flatpak.h"
#include "cli/run/linux/installation.h"
#include "cli/run/path_list.h"
#include "cli/top/linux/process_tree.h"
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

/* The sandbox has its own. */
static bool is_kernels(const char *path)
{
    return lies_in(path, "/dev/") || lies_in(path, "/proc/");
}

/* Flatpak refuses "..", and shares only what exists. */
static void share_input(struct flatpak_run *flatpak, const char *variable, const char *path)
{
    char real[PATH_MAX];
    if (is_kernels(path) || !realpath(path, real))
        return;
    flatpak_share(flatpak, real, false);
    if (strcmp(real, path) != 0)
        child_set_variable(variable, real);
}

/*
 * The whole folder, since a second process and `drawprof control` put files beside the first. False
 * if what the app writes there would vanish with its sandbox. If it cannot write, the library says
 * so.
 */
static bool share_output(struct flatpak_run *flatpak, const struct setting *setting,
                         const char *path, struct text *shared)
{
    char target[PATH_MAX], folder[PATH_MAX], real[PATH_MAX];
    if ((is_kernels(path) && os_name_status_of(path).kind == OS_FILE_OTHER) ||
        !os_follow_link(path, target))
        return true;
    bool is_folder = setting == setting_named("shader-dir") || !*os_file_name_of(target) ||
                     os_file_kind_of(target) == OS_FILE_FOLDER;
    const char *name = is_folder ? "" : os_file_name_of(target);
    snprintf(folder, sizeof folder, "%.*s", (int)(strlen(target) - strlen(name)), target);
    if ((is_folder && !os_make_folder(folder)) || !realpath(folder, real))
        return true;
    if (is_kernels(real) || strcmp(real, "/") == 0) {
        tell("--%s: Flatpak does not share %s; name another folder", setting->option, real);
        return false;
    }
    flatpak_share(flatpak, real, true);
    text_append(shared, "%s%s", shared->length ? " and " : "", real);

    char *inside;
    CHECK_ALLOC(asprintf(&inside, "%s/%s", real, name) >= 0);
    child_set_variable(setting->variable, inside);
    free(inside);
    return true;
}

static bool share_paths(struct flatpak_run *flatpak, const struct run_settings *settings)
{
    char bytes[2 * PATH_MAX], default_folder[PATH_MAX];
    struct text shared = TEXT_IN(bytes);
    share_input(flatpak, SETTINGS_FILE_VARIABLE, settings->origins.file);
    for (const struct setting *each = setting_table; each < setting_table + setting_count; each++) {
        if (!each->is_path)
            continue;
        /* `run` may have chosen the path since it read the settings. */
        const char *path = getenv(each->variable);
        if (!path || !os_path_is_absolute(path))
            path = (const char *)&settings->settings + each->offset;
        /* The app has a state folder of its own, where no command would look. */
        if (each == setting_named("out") && !*path && capture_default_folder(default_folder))
            path = default_folder;
        if (!setting_takes_as_path(each, path))
            continue;
        if (each->is_input)
            share_input(flatpak, each->variable, path);
        else if (!share_output(flatpak, each, path, &shared))
            return false;
    }
    if (shared.length)
        tell("for this run only, %s may write in %s", *flatpak->app, bytes);
    return true;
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

struct sandbox sandbox_open(char **argv, const struct installation *installation,
                            const struct run_settings *settings)
{
    static struct flatpak_run flatpak;
    if (settings_say_disabled() || !flatpak_find(&flatpak, argv))
        return (struct sandbox){argv};
    bring_in_libraries(&flatpak, *installation, settings->api);
    if (!share_paths(&flatpak, settings))
        return (struct sandbox){NULL};
    pass_variables(&flatpak);
    if (strcmp(settings->settings.sample, "off") != 0 &&
        settings->settings.sample_source != SAMPLE_SOURCE_TIMER && !flatpak_allows_devel(&flatpak))
        tell("Flatpak denies perf, so stacks are sampled with timers. `flatpak run --allow=devel` "
             "would allow perf, with its full rate and exact waits, but also lets the app use "
             "ptrace.");
    return (struct sandbox){flatpak_command(&flatpak), *flatpak.app};
}

static bool is_closed(uint32_t pid, void *context)
{
    struct sandbox *sandbox = context;
    return flatpak_app_of(pid, sandbox->closed_app, sizeof sandbox->closed_app);
}

void sandbox_watch(struct sandbox *sandbox)
{
    char own_app[1];
    uint32_t self = (uint32_t)getpid();
    if (sandbox->app || sandbox->closed_app[0] || settings_say_disabled() ||
        flatpak_app_of(self, own_app, sizeof own_app))
        return;
    if (process_has_descendant(self, is_closed, sandbox))
        tell("the program has started a Flatpak, whose sandbox keeps drawprof out. To profile "
             "that, use: drawprof run flatpak run %s",
             sandbox->closed_app);
}

void sandbox_print_limits(struct printer *printer)
{
    print_sentence(printer, "  - ",
                   "Its runtime has an older glibc than drawprof needs, or a Vulkan loader that "
                   "does not know VK_ADD_LAYER_PATH.");
    print_sentence(printer, "  - ", "Its own start script replaces LD_PRELOAD.");
}
