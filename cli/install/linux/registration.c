/* Copies of the manifests, with the library's full path, in a folder that the loader searches. */
#include "cli/install/registration.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/ui/messages.h"
#include "common/os/file.h"
#include "common/settings/user_folders.h"
#include "common/util/text.h"

static const char *const kinds[] = {"implicit", "explicit"};

/* Names that no installation has, so that its own manifests are never replaced or removed. */
#define COPY_64 "drawprof-registered.json"
#define COPY_32 "drawprof-registered-32.json"

static void find_folder(bool for_all_users, const char *kind, char folder[PATH_MAX])
{
    char home[PATH_MAX];
    const char *data = for_all_users ? "/etc" : getenv("XDG_DATA_HOME");
    struct text text = text_in(folder, PATH_MAX);
    if (data && data[0] == '/')
        text_append(&text, "%s", data);
    else if (user_home_folder(home))
        text_append(&text, "%s/.local/share", home);
    else
        fail("there is no folder for the manifests without XDG_DATA_HOME or HOME");
    text_append(&text, "/vulkan/%s_layer.d", kind);
}

/* Not private, as drawprof's other folders are: other users and other programs' layers need it. */
static void make_folder(char folder[PATH_MAX])
{
    for (char *slash = folder; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(folder, 0755);
        *slash = '/';
    }
    mkdir(folder, 0755);
}

static void copy_manifest(const char *from, const char *to, const char *libdir)
{
    json_error_t error;
    json_t *manifest = json_load_file(from, 0, &error);
    if (!manifest)
        fail("the installation is incomplete: %s: %s", from, error.text);
    if (json_object_set_new(json_object_get(manifest, "layer"), "library_path",
                            json_sprintf("%s/" OS_LIBRARY_NAME("drawprof"), libdir)) != 0)
        fail("%s cannot stand in a manifest, since it is not UTF-8", libdir);
    if (json_dump_file(manifest, to, JSON_INDENT(4)) != 0) {
        /* Of half a manifest, the loader would complain in every Vulkan program. */
        const char *cause = strerror(errno);
        os_remove(to);
        fail("cannot write %s: %s", to, cause);
    }
    json_decref(manifest);
}

static void add_one(const struct installation *installation, const char *kind, const char *folder,
                    bool is_32_bit)
{
    char from[PATH_MAX + 64], to[PATH_MAX + 64];
    snprintf(from, sizeof from, "%s/vulkan/%s_layer.d/%s", installation->datadir, kind,
             is_32_bit ? "drawprof.i386.json" : MANIFEST_NAME);
    snprintf(to, sizeof to, "%s/%s", folder, is_32_bit ? COPY_32 : COPY_64);
    copy_manifest(from, to, is_32_bit ? installation->libdir_32 : installation->libdir);
}

void registration_add(const struct installation *installation, bool for_all_users)
{
    registration_remove(for_all_users);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        char folder[PATH_MAX];
        find_folder(for_all_users, kinds[i], folder);
        make_folder(folder);
        add_one(installation, kinds[i], folder, false);
        if (installation->libdir_32[0])
            add_one(installation, kinds[i], folder, true);
    }
}

static bool remove_one(const char *folder, const char *name)
{
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    bool is_removed = os_remove(path);
    if (!is_removed && errno != ENOENT)
        fail("cannot remove %s: %s", path, strerror(errno));
    return is_removed;
}

bool registration_remove(bool for_all_users)
{
    bool was_there = false;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        char folder[PATH_MAX];
        find_folder(for_all_users, kinds[i], folder);
        was_there |= remove_one(folder, COPY_64);
        was_there |= remove_one(folder, COPY_32);
    }
    return was_there;
}
