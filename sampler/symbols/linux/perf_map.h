/*
 * The names that a program gives its generated code, in lines of "START SIZE NAME". The file is
 * read as it grows, and a later line hides an earlier one. One thread only.
 */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "common/util/array.h"
#include "common/util/map.h"

struct perf_map_block {
    uint64_t start;
    uint32_t size;
    uint32_t name; /* an index into `names` */
};

struct perf_map_link {
    uint32_t block;
    uint32_t next; /* plus one */
};

/* All zero is empty. */
struct perf_map {
    ARRAY(struct perf_map_block) blocks;
    ARRAY(char) names;
    ARRAY(struct perf_map_link) links;
    struct map newest_links; /* by the size class and the address of a region of memory */
    ino_t inode;
    off_t position;
    bool within_line, follows_block;
    uint64_t bad_line_count;
    bool has_forgotten; /* the file held more than we keep */
};

/* Reads some of what is new in the file. Ignores another user's, or one older than the process. */
void perf_map_update(struct perf_map *map, const char *path);

/* The newest block that covers the address, or NULL. It holds until the next update. */
const struct perf_map_block *perf_map_find(const struct perf_map *map, uint64_t address);

void perf_map_finish(struct perf_map *map);
