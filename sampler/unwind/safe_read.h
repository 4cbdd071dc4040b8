/* Reads this process's memory through the kernel, so that a bad address cannot fault. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    STACK_WINDOW_SIZE = 8192
};

/* Returns how much was read before the first unreadable page. Safe in a signal handler. */
size_t memory_read(uintptr_t address, void *bytes, size_t size);

static inline bool memory_read_all(uintptr_t address, void *bytes, size_t size)
{
    return memory_read(address, bytes, size) == size;
}

/* Zeroed pages that cost nothing until they are touched, or NULL. Free them with munmap. */
void *memory_map(size_t size);

/* A thread's stack: a copy from its stack pointer up, or a window on one that stands still. */
struct stack_memory {
    uintptr_t base;
    size_t size;
    const uint8_t *bytes;
    uint8_t *window; /* STACK_WINDOW_SIZE bytes that are refilled on demand; NULL for a copy */
    bool is_fresh;   /* a copy so recent that the outer frames are probably still in place */
};

bool stack_memory_read(struct stack_memory *memory, uintptr_t address, uintptr_t *word);
