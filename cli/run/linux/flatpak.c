#include "cli/run/linux/flatpak.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/run/child.h"
#include "cli/run/path_list.h"
#include "common/os/file.h"
#include "common/os/linux/procfs.h"
#include "common/util/checked_alloc.h"
#include "common/util/text.h"

static void add_word(struct flatpak_run *flatpak, char *word)
{
    CHECK_ALLOC(ARRAY_PUSH(&flatpak->words, word));
}

/* As for flatpak itself, an option's value must follow its "=". */
static char **next_operand(char **word)
{
    while (*word && **word == '-')
        word++;
    return word;
}

static const char *after(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

/* What follows `start` in the last of the user's options that begins so, or NULL. */
static const char *option_value(const struct flatpak_run *flatpak, const char *start)
{
    const char *value = NULL;
    for (char **word = flatpak->program + 1; word < flatpak->app; word++)
        value = after(*word, start) ?: value;
    return value;
}

static bool has_option(const struct flatpak_run *flatpak, const char *option)
{
    const char *rest = option_value(flatpak, option);
    return rest && !*rest;
}

/* From malloc. An app may be installed several times, so it names the one that will run. */
static char **info_command(const struct flatpak_run *flatpak)
{
    ARRAY(char *) words = {0};
    CHECK_ALLOC(ARRAY_PUSH(&words, *flatpak->program) && ARRAY_PUSH(&words, "info") &&
                ARRAY_PUSH(&words, "--show-permissions"));
    for (char **word = flatpak->program + 1; word < flatpak->app; word++) {
        if (!strcmp(*word, "--user") || !strcmp(*word, "-u") || !strcmp(*word, "--system") ||
            after(*word, "--installation=") || after(*word, "--arch="))
            CHECK_ALLOC(ARRAY_PUSH(&words, *word));
    }
    CHECK_ALLOC(ARRAY_PUSH(&words, *flatpak->app) &&
                ARRAY_PUSH(&words, (char *)option_value(flatpak, "--branch=")) &&
                ARRAY_PUSH(&words, NULL));
    return words.items;
}

/* If this fails, `flatpak run` will say why. */
static void read_permissions(struct flatpak_run *flatpak)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    char **argv = info_command(flatpak);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    bool has_started = posix_spawnp(&child, argv[0], &actions, NULL, argv, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    free(argv);
    close(ends[1]);

    char *next = flatpak->permissions, *end = next + sizeof flatpak->permissions - 1;
    for (ssize_t count; (count = read(ends[0], next, (size_t)(end - next))) > 0;)
        next += count;
    close(ends[0]);
    if (has_started)
        waitpid(child, NULL, 0);
}

/* From malloc, or NULL. */
static char *permission(const struct flatpak_run *flatpak, const char *key)
{
    char start[128];
    snprintf(start, sizeof start, "\n%s=", key);
    const char *line = strstr(flatpak->permissions, start);
    if (!line)
        return NULL;
    const char *value = line + strlen(start);
    return CHECK_ALLOC(strndup(value, strcspn(value, "\n")));
}

bool flatpak_find(struct flatpak_run *flatpak, char **argv)
{
    for (char **word = argv; *word; word++) {
        char **run = next_operand(word + 1);
        if (strcmp(os_file_name_of(*word), "flatpak") != 0 || !*run || strcmp(*run, "run") != 0 ||
            !*next_operand(run + 1))
            continue;
        *flatpak = (struct flatpak_run){word, next_operand(run + 1)};
        /* No option would count after "--", which an app's name never needs. */
        for (word = argv; word < flatpak->app; word++) {
            if (word < run || strcmp(*word, "--") != 0)
                add_word(flatpak, *word);
        }
        read_permissions(flatpak);
        return true;
    }
    return false;
}

bool flatpak_allows_devel(const struct flatpak_run *flatpak)
{
    char *features = permission(flatpak, "features");
    bool allows = features && strstr(features, "devel") && !strstr(features, "!devel");
    free(features);
    if (has_option(flatpak, "--disallow=devel") || has_option(flatpak, "--sandbox"))
        allows = false;
    return allows || has_option(flatpak, "--allow=devel") || has_option(flatpak, "--devel") ||
           has_option(flatpak, "-d");
}

void flatpak_share(struct flatpak_run *flatpak, const char *path, bool is_writable)
{
    char bytes[2 * PATH_MAX + 32];
    struct text option = TEXT_IN(bytes);
    text_append(&option, "--filesystem=");
    for (; *path; path++)
        text_append(&option, "%s%c", strchr(":\\", *path) ? "\\" : "", *path);
    text_append(&option, is_writable ? ":rw" : ":ro");
    add_word(flatpak, CHECK_ALLOC(strdup(bytes)));
}

void flatpak_share_system(struct flatpak_run *flatpak)
{
    add_word(flatpak, "--filesystem=host-os:ro");
}

static const char *given_value(const struct flatpak_run *flatpak, const char *variable)
{
    char start[128];
    snprintf(start, sizeof start, "--env=%s=", variable);
    return option_value(flatpak, start);
}

bool flatpak_sets(const struct flatpak_run *flatpak, const char *variable)
{
    return given_value(flatpak, variable);
}

void flatpak_set(struct flatpak_run *flatpak, const char *variable, const char *value)
{
    char *option;
    CHECK_ALLOC(asprintf(&option, "--env=%s=%s", variable, value) >= 0);
    add_word(flatpak, option);
}

void flatpak_prepend(struct flatpak_run *flatpak, const char *variable, const char *item,
                     const char *fallback)
{
    char *own = permission(flatpak, variable);
    const char *rest = given_value(flatpak, variable) ?: own ?: fallback;
    char *list = text_join(item, ":", rest ?: "");
    flatpak_set(flatpak, variable, list);
    free(list);
    free(own);
}

static bool is_ascii(const struct flatpak_run *flatpak)
{
    ARRAY_FOR_EACH (word, &flatpak->words) {
        for (const char *next = *word; *next; next++) {
            if (*next & 0x80)
                return false;
        }
    }
    return true;
}

char **flatpak_command(struct flatpak_run *flatpak)
{
    /* GLib would read the options in the locale's encoding, and Steam sets LC_ALL=C. */
    if (!is_ascii(flatpak) && !getenv("CHARSET")) {
        child_set_variable("CHARSET", "UTF-8");
        add_word(flatpak, "--unset-env=CHARSET");
    }
    for (char **word = flatpak->app; *word; word++)
        add_word(flatpak, *word);
    add_word(flatpak, NULL);
    return flatpak->words.items;
}

bool flatpak_app_of(uint32_t pid, char *app, size_t size)
{
    char path[64], info[1024];
    snprintf(path, sizeof path, "/proc/%u/root/.flatpak-info", pid);
    const char *start = "[Application]\nname=";
    const char *name = procfs_read(path, info, sizeof info) > 0 ? after(info, start) : NULL;
    if (name)
        snprintf(app, size, "%.*s", (int)strcspn(name, "\n"), name);
    return name;
}
