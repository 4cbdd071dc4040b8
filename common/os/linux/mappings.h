/* The lines of a process's file `maps`. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct mapping {
    uintptr_t start, end;
    uint64_t file_offset;
    uint64_t inode;
    bool writable, executable;
    bool is_deleted;
    char *path; /* or a name in brackets, or empty; it points into the text */
};

/* Takes the next line off `*text`, which it changes and which may be NULL. False at the end. */
bool mappings_take_next(char **text, struct mapping *mapping);
