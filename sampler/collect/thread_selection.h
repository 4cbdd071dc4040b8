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

struct selection {
    enum selection_mode mode;
    bool needs_stacks;
    char *text;
    ARRAY(struct selector) selectors;
};

bool selection_init(struct selection *selection, const char *setting);
void selection_finish(struct selection *selection);

/* Both remember which selectors have matched. */
bool selection_takes_name(struct selection *selection, const char *name, bool is_main);
bool selection_takes_start(struct selection *selection, struct namer *namer,
                           const struct stack *whole_stack);
