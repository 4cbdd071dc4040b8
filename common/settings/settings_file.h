/* The settings file: `[PROGRAM]` sections of `name = value` lines, read with libc alone. */
#pragma once

#include "common/settings/settings.h"

/* Names another file, or is "off" for none. */
#define SETTINGS_FILE_VARIABLE "DRAWPROF_SETTINGS"

/* The full path of the file, which need not exist; "" if none is to be read. */
void settings_file_find(char path[PATH_MAX]);

struct settings_line {
    unsigned number;
    const char *section; /* a glob in lower case; "*" before the first section */
    const struct setting *setting;
    const char *value; /* valid, and a full path if it is a path */
};

typedef void settings_line_visitor(const struct settings_line *line, void *context);

/*
 * Visits the good lines of all sections in order, and appends a line to `problems` for each of the
 * others, as "PATH:LINE: cause". A missing file is a problem only if the variable names it.
 */
void settings_file_read(const char *path, settings_line_visitor *visit, void *context,
                        struct text *problems);

/* Likewise for the file's bytes, which it changes. A NUL must follow them. */
void settings_file_parse(const char *path, char *text, size_t size, settings_line_visitor *visit,
                         void *context, struct text *problems);

/* What sections are matched with: a command without its folder. */
const char *settings_program_name(const char *command);

/* Without regard to case, as Windows programs are named. */
bool settings_section_matches(const char *section, const char *program);
