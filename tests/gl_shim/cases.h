/* The cases of gl_cases. Each starts with a current context and checks what it can see itself. */
#pragma once

#include "tests/gl_shim/check.h"
#include "tests/gl_shim/paint.h"

struct test_case {
    const char *name;
    void (*run)(void);
};

/* Each list ends with a NULL name. */
extern const struct test_case context_cases[], process_cases[], state_cases[], timing_cases[],
    draw_cases[], fake_cases[], name_cases[], profile_cases[];

extern void *first_context;

/* The errors that debug callbacks have seen. A case that causes some sets it back to 0. */
extern _Atomic int debug_errors;

/* Has the current context's errors counted, where it can report them. */
void count_debug_errors(void);

/* Frames of one square each, with all of their work finished at the end. */
void draw_frames(int count);
