/* Finding out, through /proc, which process writes which capture. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>

/* The capture that this process or one of its descendants has open, such as a launcher's child. */
bool writer_find_capture(pid_t pid, char path[PATH_MAX]);

/* False also where that cannot be seen, as for a process in another container. */
bool writer_holds(pid_t pid, const struct stat *file);

bool is_same_file(const struct stat *a, const struct stat *b);
