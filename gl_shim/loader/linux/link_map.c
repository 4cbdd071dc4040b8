#include "gl_shim/loader/linux/link_map.h"

#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "common/os/lock.h"
#include "common/util/macros.h"
#include "common/util/text.h"

struct library_search {
    const void *address;
    char *path;
    struct library library;
};

static int check_library(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    struct library_search *search = argument;
    struct library *library = &search->library;
    *library = (struct library){UINTPTR_MAX, 0, library->position + 1};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD) {
            library->start = MIN(library->start, info->dlpi_addr + segment->p_vaddr);
            library->end = MAX(library->end, info->dlpi_addr + segment->p_vaddr + segment->p_memsz);
        }
    }
    bool found = library_holds(library, search->address);
    if (found && search->path)
        text_print(search->path, PATH_MAX, "%s", info->dlpi_name);
    return found;
}

struct library link_map_find(const void *address, char *path)
{
    struct library_search search = {address, path};
    if (path)
        path[0] = '\0';
    return address && dl_iterate_phdr(check_library, &search) ? search.library
                                                              : (struct library){0};
}

char *link_map_path(const void *address)
{
    char *path = malloc(PATH_MAX);
    if (path)
        link_map_find(address, path);
    return path;
}

static struct library own;

static void find_own(void)
{
    own = link_map_find(&own, NULL);
}

const struct library *link_map_own(void)
{
    static os_once once = OS_ONCE_INIT;
    os_run_once(&once, find_own);
    return &own;
}

/* Stops where there is no room: a malloc replacement may take the linker's lock inside its own. */
static int append_path(struct dl_phdr_info *info, size_t size, void *argument)
{
    library_paths *paths = argument;
    size = strlen(info->dlpi_name) + 1;
    if (paths->count + size > paths->capacity)
        return true;
    memcpy(paths->items + paths->count, info->dlpi_name, size);
    paths->count += size;
    return false;
}

library_paths link_map_paths(void)
{
    library_paths paths = {0};
    while (dl_iterate_phdr(append_path, &paths) && ARRAY_RESERVE(&paths, paths.capacity + PATH_MAX))
        paths.count = 0;
    return paths;
}
