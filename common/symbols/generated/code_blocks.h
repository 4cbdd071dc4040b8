/*
 * The names of generated code, with the times from which they hold: a program puts new code where
 * old code was. Not thread-safe.
 */
#pragma once

#include <stdint.h>

#include "common/util/array.h"
#include "common/util/map.h"

enum {
    CODE_NAME_SIZE = 256 /* with its NUL */
};

/* The code was put in place at some moment between these two, on the clock of the look-ups. */
struct code_time {
    uint64_t earliest_ns, latest_ns;
    bool is_by_appearance; /* they are not from the program, but from when its name was seen */
};

struct code_block {
    uint64_t start;
    uint32_t size;
    uint32_t name; /* an index into `names` */
    struct code_time time;
};

struct code_block_link {
    uint32_t block;
    uint32_t next; /* plus one */
};

/* All zero is empty. */
struct code_blocks {
    ARRAY(struct code_block) all; /* oldest first */
    ARRAY(char) names;
    ARRAY(struct code_block_link) links;
    struct map newest_links; /* by the size class and the address of a region of memory */
    uint64_t forgotten;      /* so many blocks came before those in `all` */
};

void code_blocks_finish(struct code_blocks *blocks);

/* Empties it, and counts the blocks as forgotten. */
void code_blocks_forget(struct code_blocks *blocks);

/* Whether the next block would make it forget all others. */
bool code_blocks_are_full(const struct code_blocks *blocks);

/* Cuts a long name short. False, and nothing is added, for an empty name or an impossible range. */
bool code_blocks_add(struct code_blocks *blocks, uint64_t start, uint64_t size, const char *name,
                     struct code_time time);

static inline const char *code_block_name(const struct code_blocks *blocks,
                                          const struct code_block *block)
{
    return blocks->names.items + block->name;
}

/* The newest of the first `count` blocks that covers the address, or NULL. */
const struct code_block *code_blocks_newest(const struct code_blocks *blocks, uint64_t address,
                                            size_t count);

struct code_query {
    uint64_t address;
    uint64_t time_ns;
    size_t first_block;     /* those before it are left out */
    const char *older_name; /* what the address was called before all these blocks, or NULL */
};

struct code_name {
    char text[2 * CODE_NAME_SIZE + sizeof " or  or others"]; /* "" if it has none */
    bool is_of_block;                                        /* and not only the older name */
    uint64_t start;                                          /* of that block */
    uint64_t from_ns, until_ns; /* the query has this answer for all of that time */
    uint64_t steps;             /* that the look-up took */
};

/*
 * What was at an address at a moment: "new or old" while that is in doubt. The first name of an
 * address also holds before its time, since code may run long before it is named.
 */
void code_blocks_name(const struct code_blocks *blocks, const struct code_query *query,
                      struct code_name *name);
