#include "cli/top/linux/process_tree.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/os/linux/procfs.h"

/* Steam's container and a launcher's scripts alone are about ten. */
enum {
    MAX_GENERATIONS = 32
};

glob_t process_list_files(uint32_t pid, const char *pattern)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%u/%s", pid, pattern);
    glob_t found = {0};
    glob(path, GLOB_NOSORT, NULL, &found);
    return found;
}

static bool search(uint32_t pid, int generations, process_test *matches, void *context)
{
    glob_t lists = process_list_files(pid, "task/*/children");
    bool found = false;
    for (size_t i = 0; i < lists.gl_pathc && generations > 0 && !found; i++) {
        char children[4096], *next = children;
        if (procfs_read(lists.gl_pathv[i], children, sizeof children) <= 0)
            continue;
        for (uint32_t child; !found && (child = (uint32_t)strtoul(next, &next, 10)) > 0;)
            found = matches(child, context) || search(child, generations - 1, matches, context);
    }
    globfree(&lists);
    return found;
}

bool process_has_descendant(uint32_t pid, process_test *matches, void *context)
{
    return search(pid, MAX_GENERATIONS, matches, context);
}
