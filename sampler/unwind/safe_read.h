/* Reads this process's memory through the kernel, so that a bad address cannot fault. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Saves each read a system call, until this thread calls it again with false before it ends. */
void safe_read_through_this_thread(bool is_wanted);

/* Returns how much was read before the first unreadable page. Safe in a signal handler. */
size_t safe_read(uintptr_t address, void *bytes, size_t size);

static inline bool safe_read_all(uintptr_t address, void *bytes, size_t size)
{
    return safe_read(address, bytes, size) == size;
}

/* NULL if such reads work in this process, or else why they do not. */
const char *safe_read_problem(void);
