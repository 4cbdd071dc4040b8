/* What in the variables, the sandbox and the captures' folder would spoil a recording. */
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "cli/doctor/checks.h"
#include "common/capture/location.h"
#include "common/os/file.h"
#include "common/settings/settings_file.h"
#include "common/util/checked_alloc.h"

enum {
    LOW_SPACE_MB = 100
};

static const struct {
    const char *variable, *effect;
} driver_variables[] = {
    {"VK_LOADER_LAYERS_DISABLE", "can keep the layer out"},
    {"VK_DRIVER_FILES", "hides all other Vulkan drivers"},
    {"VK_ICD_FILENAMES", "hides all other Vulkan drivers"},
    {"LIBGL_ALWAYS_SOFTWARE", "makes GL render on the CPU"},
    {"MESA_LOADER_DRIVER_OVERRIDE", "replaces the GPU's usual GL driver"},
    {"MESA_SHADER_CACHE_DISABLE", "makes each run compile all shaders again"},
};

static bool is_named(const char *assignment, const char *name)
{
    return strncmp(assignment, name, strlen(name)) == 0 && assignment[strlen(name)] == '=';
}

static bool is_known(const char *assignment)
{
    for (size_t i = 0; i < setting_count; i++) {
        if (is_named(assignment, setting_table[i].variable))
            return true;
    }
    return is_named(assignment, "DRAWPROF_DISABLE") ||
           is_named(assignment, CAPTURE_RUN_ID_VARIABLE) ||
           is_named(assignment, SETTINGS_FILE_VARIABLE);
}

static void check_own_variables(struct doctor *doctor)
{
    if (settings_say_disabled())
        doctor_say(doctor, FINDING_PROBLEM,
                   "DRAWPROF_DISABLE is set, so nothing is recorded. The checks below ignore it.");
    else if (getenv("DRAWPROF_DISABLE"))
        doctor_say(doctor, FINDING_NOTE,
                   "The Vulkan loader takes any value of DRAWPROF_DISABLE for yes. Unset it.");
    const char *enable = getenv("DRAWPROF");
    if (enable && strcmp(enable, "1") != 0)
        doctor_say(doctor, FINDING_NOTE, "DRAWPROF=%s does nothing: only 1 turns the layer on.",
                   enable);

    for (char **each = environ; *each; each++) {
        if (strncmp(*each, "DRAWPROF_", strlen("DRAWPROF_")) == 0 && !is_known(*each))
            doctor_say(doctor, FINDING_NOTE,
                       "%s is not a setting, and does nothing. `drawprof run --help` lists them.",
                       *each);
    }
}

static void check_other_tools(struct doctor *doctor)
{
    char *preloads = CHECK_ALLOC(strdup(getenv("LD_PRELOAD") ?: ""));
    for (char *rest = preloads, *library; (library = strsep(&rest, ": "));) {
        if (library[0] && !strstr(library, OS_LIBRARY_NAME("drawprof")))
            doctor_say(doctor, FINDING_NOTE,
                       "LD_PRELOAD holds %s. If it wraps GL, its time will count as the driver's.",
                       library);
    }
    free(preloads);

    for (size_t i = 0; i < COUNT_OF(driver_variables); i++) {
        const char *value = getenv(driver_variables[i].variable);
        if (value && value[0] && strcmp(value, "0") != 0 && strcmp(value, "false") != 0)
            doctor_say(doctor, FINDING_NOTE, "%s=%s %s.", driver_variables[i].variable, value,
                       driver_variables[i].effect);
    }

    if (doctor->installation.needs_library_path)
        doctor_say(doctor, FINDING_NOTE,
                   "drawprof's path holds a space, so a launcher that replaces LD_LIBRARY_PATH "
                   "loses GL profiling. Moving drawprof to a path without one avoids that.");

    const char *sandbox = access("/run/pressure-vessel", F_OK) == 0 ? "Steam's container"
                          : access("/.flatpak-info", F_OK) == 0     ? "a Flatpak sandbox"
                          : getenv("SNAP")                          ? "a Snap sandbox"
                                                                    : NULL;
    if (sandbox)
        doctor_say(doctor, FINDING_NOTE, "This is %s. The checks hold for programs inside it.",
                   sandbox);
}

static void check_hotkeys(struct doctor *doctor)
{
    const struct settings *settings = &doctor->settings;
    if (!settings_want_hotkeys(settings))
        return;
    doctor_say(doctor, FINDING_GOOD, "Hotkeys: mark %s, pause %s, panel %s", settings->mark_key,
               settings->pause_key, settings->hud_key);
    if (getenv("WAYLAND_DISPLAY") || !getenv("DISPLAY"))
        doctor_say(doctor, FINDING_NOTE,
                   "Hotkeys work only in programs on X11 or XWayland. For others, bind `drawprof "
                   "control mark` to a key in the desktop's settings.");
}

/* Makes nothing: it judges the nearest folder that exists, where the library would start. */
static void check_capture_folder(struct doctor *doctor)
{
    char path[PATH_MAX], nearest[PATH_MAX];
    snprintf(path, sizeof path, "%s", doctor->settings.out);
    if (strcmp(path, "off") == 0)
        return;
    if (!path[0] && !capture_default_folder(path)) {
        doctor_say(doctor, FINDING_PROBLEM,
                   "Captures have no folder: set HOME, XDG_STATE_HOME or DRAWPROF_OUT.");
        return;
    }

    enum os_file_kind kind = os_file_kind_of(path);
    char *folder = memcpy(nearest, path, sizeof nearest);
    if (kind != OS_FILE_MISSING && kind != OS_FILE_FOLDER)
        folder = dirname(folder);
    while (access(folder, F_OK) != 0 && errno == ENOENT && strlen(folder) > 1)
        folder = dirname(folder);

    struct statvfs disk;
    if (access(folder, W_OK | X_OK) != 0 || statvfs(folder, &disk) != 0) {
        doctor_say(doctor, FINDING_PROBLEM, "Captures cannot be written to %s: %s.", path,
                   strerror(errno));
        return;
    }
    double free_mb = (double)disk.f_bavail * (double)disk.f_frsize / 1e6;
    if (free_mb < LOW_SPACE_MB)
        doctor_say(doctor, free_mb < 1 ? FINDING_PROBLEM : FINDING_NOTE,
                   "Captures go to %s, where only %.0f MB are free.", path, free_mb);
    else
        doctor_say(doctor, FINDING_GOOD, "Captures go to %s", path);
}

void check_environment(struct doctor *doctor)
{
    print_heading(&doctor->printer, "Environment", "%s", "");
    check_settings(doctor);
    check_own_variables(doctor);
    check_other_tools(doctor);
    if (doctor->findings[FINDING_NOTE] + doctor->findings[FINDING_PROBLEM] == 0)
        doctor_say(doctor, FINDING_GOOD, "No variable gets in the way.");
    check_hotkeys(doctor);
    check_capture_folder(doctor);
}
