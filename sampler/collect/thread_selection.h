/* Which threads the SAMPLE setting asks for. */
#pragma once

#include "sampler/symbols/symbolizer.h"

enum selection_mode {
    SELECT_AUTO,
    SELECT_ALL,
    SELECT_LISTED,
};

enum selector_kind {
    SELECTOR_NAME,
    SELECTOR_MAIN,
    SELECTOR_START,
};

struct selector {
    enum selector_kind kind;
    const char *text;    /* as the user wrote it */
    const char *pattern; /* without "start:" */
    bool has_matched;
};

struct thread_selection {
    enum selection_mode mode;
    bool needs_stacks;
    char *text;
    ARRAY(struct selector) selectors;
};

bool thread_selection_init(struct thread_selection *selection, const char *setting);
void thread_selection_finish(struct thread_selection *selection);

/* Both remember which selectors have matched. */
bool thread_selection_takes_name(struct thread_selection *selection, const char *name,
                                 bool is_main);
bool thread_selection_takes_start(struct thread_selection *selection, struct symbolizer *symbolizer,
                                  const struct stack *whole_stack);
