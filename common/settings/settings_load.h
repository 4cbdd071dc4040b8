/* A program's settings from all their sources. Each source here wins over those before it. */
#pragma once

#include "common/settings/settings.h"

enum setting_source {
    SOURCE_DEFAULT,
    SOURCE_FLIGHT,          /* implied by that setting */
    SOURCE_GENERAL_SECTION, /* [*], wherever it stands in the file */
    SOURCE_PROGRAM_SECTION, /* of several, the last */
    SOURCE_VARIABLE,        /* which is how `run` hands on its options */
};

struct setting_origins {
    char file[PATH_MAX]; /* as settings_file_find gives it */
    struct setting_origin {
        enum setting_source source;
        unsigned line;  /* in the file */
        bool is_empty;  /* so the setting has its default */
    } of[MAX_SETTINGS]; /* in the order of setting_table */
};

/*
 * `program` is a name without its folder, or NULL for one that has no section of its own. What is
 * not valid is left out, and gets a line in `problems`.
 */
void settings_load(struct settings *settings, struct setting_origins *origins, const char *program,
                   struct text *problems);

struct setting_origin setting_origin_of(const struct setting_origins *origins,
                                        const struct setting *setting);

static inline bool setting_origin_is_file(struct setting_origin origin)
{
    return origin.source == SOURCE_GENERAL_SECTION || origin.source == SOURCE_PROGRAM_SECTION;
}
