/* The debug labels that are open on one queue or context. All zero is empty. Not thread-safe. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    LABEL_PATH_SIZE = 256,
    LABEL_MAX_DEPTH = 32
};

struct label_stack {
    char path[LABEL_PATH_SIZE]; /* "outer/inner", cut to fit */
    uint16_t ends[LABEL_MAX_DEPTH];
    uint32_t depth;
};

/* `label` ends at its NUL or after `length` bytes. Takes no lock and allocates nothing. */
void label_stack_push(struct label_stack *stack, const char *label, size_t length);

/* Does nothing on an empty stack. */
void label_stack_pop(struct label_stack *stack);

/* The number of the path as a name, or else of `fallback`. Takes the lock of names.h. */
uint32_t label_stack_name(const struct label_stack *stack, const char *fallback);
