#include "common/os/linux/mappings.h"

#include <inttypes.h>
#include <string.h>

#define DELETED " (deleted)"

static char *after_field(char *text)
{
    text += strcspn(text, " ");
    return text + strspn(text, " ");
}

/* START-END PERMISSIONS OFFSET DEVICE INODE PATH */
bool mappings_take_next(char **text, struct mapping *mapping)
{
    char *line = strsep(text, "\n");
    if (!line || !*line)
        return false;
    mapping->start = strtoumax(line, &line, 16);
    mapping->end = strtoumax(line + (*line == '-'), NULL, 16);
    line = after_field(line);
    bool has_permissions = strnlen(line, 3) == 3;
    mapping->writable = has_permissions && line[1] == 'w';
    mapping->executable = has_permissions && line[2] == 'x';
    line = after_field(line);
    mapping->file_offset = strtoumax(line, NULL, 16);
    line = after_field(after_field(line));
    mapping->inode = strtoumax(line, NULL, 10);
    mapping->path = after_field(line);

    size_t length = strlen(mapping->path);
    mapping->is_deleted =
        length > strlen(DELETED) && strcmp(mapping->path + length - strlen(DELETED), DELETED) == 0;
    if (mapping->is_deleted)
        mapping->path[length - strlen(DELETED)] = '\0';
    return true;
}
