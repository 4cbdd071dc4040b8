/* A path as views show it: its longest parts, and a line of them. */
#pragma once

#include "analysis/diagnosis/path.h"

enum {
    SHOWN_PARTS = 8
};

struct shown_part {
    const char *thread; /* a label; NULL for the GPU, and if it is not known which */
    float ms;
    uint8_t kind; /* a path_kind */
    bool is_inferred;
};

/* All zero is empty. */
struct shown_path {
    struct shown_part parts[SHOWN_PARTS]; /* longest first */
    uint32_t count;
    float frame_ms;
    bool has_vsync;
};

struct path_line {
    char text[512];
    uint32_t parts; /* that it names */
};

/* `path` is summarised. */
struct shown_path shown_path_of(const struct model *model, const struct path *path, bool has_vsync);

/* "Each frame: 9.1 ms on Guest CPU, 5.6 ms waiting for vsync.", or "". With the program's names. */
struct path_line path_line_of(const struct shown_path *path);

/* "Guest CPU, in its own code", "waiting for vsync" and so on. */
struct path_line path_part_words(const struct shown_path *path, const struct shown_part *part);

/* "app", "gpu", "display" and so on. */
const char *path_kind_name(enum path_kind kind);
