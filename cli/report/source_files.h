/* The text of source lines, where their files are at hand. */
#pragma once

#include "analysis/model/function_detail.h"

enum {
    SOURCE_LINE_SIZE = 256
};

struct source_file {
    const char *name; /* as the compiler saw it */
    char *path;       /* where it was found, or NULL */
    bool is_newer;    /* than the build, so that its lines may have moved */
    char *bytes;
    ARRAY(uint32_t) line_starts;
};

/* Start from all zero, with the first two set. */
struct source_files {
    const struct samples *samples;
    const char *folder; /* the user's, or NULL */
    ARRAY(struct source_file) files;
    struct string_set names;
    uint64_t bytes_read;
};

/* It holds until the next call. */
const struct source_file *source_files_get(struct source_files *sources,
                                           const struct line_time *line);
void source_files_finish(struct source_files *sources);

/* Copies a line without its indentation, as printable UTF-8. False if there is no such line. */
bool source_file_line(const struct source_file *file, uint32_t line, char text[SOURCE_LINE_SIZE]);
