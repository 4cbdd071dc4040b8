/* Frees the name that `run -o` gives, since the library overwrites nothing. No capture is lost. */
#pragma once

#include <limits.h>

/* Each is "" where there was none. */
struct earlier_capture {
    char path[PATH_MAX];
    char moved_to[PATH_MAX];       /* usually PATH.old */
    char older_moved_to[PATH_MAX]; /* what had that name */
};

/* `path` is a regular file. Ends in a usage_error if it is one of another kind. */
void earlier_capture_set_aside(struct earlier_capture *earlier, const char *path);

/* For a program that did not start: gives the files their names back. */
void earlier_capture_restore(const struct earlier_capture *earlier);
