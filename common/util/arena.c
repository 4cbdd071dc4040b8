#include "common/util/arena.h"

#include <stdlib.h>

struct arena_block {
    struct arena_block *next;
    alignas(max_align_t) char bytes[];
};

void *arena_take(struct arena *arena, size_t size)
{
    if (size <= sizeof arena->bytes - arena->used) {
        void *memory = arena->bytes + arena->used;
        arena->used += (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
        return memory;
    }
    struct arena_block *block = malloc(sizeof *block + size);
    if (!block)
        return NULL;
    block->next = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void arena_clear(struct arena *arena)
{
    for (struct arena_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    arena->blocks = NULL;
    arena->used = 0;
}
