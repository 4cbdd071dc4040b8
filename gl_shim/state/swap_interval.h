/* The swap interval that the program last set for each surface. Any thread, without a lock. */
#pragma once

#include <stdint.h>

enum {
    GL_SWAP_INTERVAL_UNSET = -1
};

void gl_swap_interval_set(uintptr_t drawable, int64_t interval);
void gl_swap_interval_forget(uintptr_t drawable);
int gl_swap_interval_get(uintptr_t drawable);
