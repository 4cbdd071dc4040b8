/* Reads a `flatpak run` command and adds options to it. They hold for that run only. */
#pragma once

#include <stdint.h>

#include "common/util/array.h"

struct flatpak_run {
    char **program, **app;   /* in the command, with the user's options between them */
    ARRAY(char *) words;     /* the new command, as far as the app */
    char permissions[16384]; /* the app's, with the user's overrides, as a key file */
};

/* Also finds it behind a wrapper such as env or gamemoderun. */
bool flatpak_find(struct flatpak_run *flatpak, char **argv);

/* Whether the app may already use perf and ptrace. */
bool flatpak_allows_devel(const struct flatpak_run *flatpak);

/* `path` is absolute and has no "..". */
void flatpak_share(struct flatpak_run *flatpak, const char *path, bool is_writable);

/* Shows the host's /usr, read-only, in FLATPAK_HOST. No single folder of it can be shared. */
#define FLATPAK_HOST "/run/host"
void flatpak_share_system(struct flatpak_run *flatpak);

/* Whether the user has given it with --env. */
bool flatpak_sets(const struct flatpak_run *flatpak, const char *variable);

void flatpak_set(struct flatpak_run *flatpak, const char *variable, const char *value);

/* Puts `item` before what the app would have had, or else before `fallback`, which may be NULL. */
void flatpak_prepend(struct flatpak_run *flatpak, const char *variable, const char *item,
                     const char *fallback);

/* It lives as long as `flatpak`, which takes no more options. */
char **flatpak_command(struct flatpak_run *flatpak);

/* False unless the process runs in an app's sandbox. */
bool flatpak_app_of(uint32_t pid, char *app, size_t size);
