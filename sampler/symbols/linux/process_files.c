#include "sampler/symbols/process_files.h"

#include <stdlib.h>
#include <string.h>

#include "common/os/linux/mappings.h"
#include "common/os/linux/procfs.h"

uint64_t process_files_start_ns(void)
{
    uint64_t start_ns;
    if (!procfs_read_start_ns("/proc/self/stat", &start_ns))
        return 1;
    uint64_t now_ns = kernel_clock_ns(CLOCK_MONOTONIC);
    return MAX(subtract_or_zero(now_ns, kernel_clock_ns(CLOCK_BOOTTIME) - start_ns), 1);
}

void process_files_find_mapped(const char *name, void (*visit)(void *context, const char *path),
                               void *context)
{
    char *maps = procfs_read_whole("/proc/thread-self/maps"), *lines = maps;
    for (struct mapping mapping; mappings_take_next(&lines, &mapping);) {
        const char *last_slash = strrchr(mapping.path, '/');
        if (last_slash && !mapping.is_deleted && strcmp(last_slash + 1, name) == 0)
            visit(context, mapping.path);
    }
    free(maps);
}
