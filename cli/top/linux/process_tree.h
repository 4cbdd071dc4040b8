/* What a process has started, as /proc lists it. */
#pragma once

#include <glob.h>
#include <stdbool.h>
#include <stdint.h>

/* The names in the process's folder that match. The caller frees them with globfree. */
glob_t process_list_files(uint32_t pid, const char *pattern);

/* Asks about each descendant, a parent before its children, until one is a match. */
typedef bool process_test(uint32_t pid, void *context);
bool process_has_descendant(uint32_t pid, process_test *matches, void *context);
