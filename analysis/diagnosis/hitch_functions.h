/* The code behind a hitch: which threads to search for it, and what to name first. */
#pragma once

#include "analysis/diagnosis/growth_tree.h"
#include "analysis/diagnosis/hitch_cause.h"

enum {
    HITCH_FUNCTIONS = 4
};

/* All zero is empty. */
struct hitch_functions {
    struct grown_call items[HITCH_FUNCTIONS]; /* the one to look at comes first */
    uint32_t count;
};

/* It uses up the comparison's `growth`. */
struct hitch_functions hitch_functions_find(const struct model *model,
                                            struct frame_comparison *comparison,
                                            const struct hitch_cause *found);

/* The first of a thread, or NULL. */
const struct grown_call *hitch_functions_of_thread(const struct hitch_functions *functions,
                                                   uint32_t tid);

typedef ARRAY(uint32_t) call_nodes;

/*
 * A function and the way down to its leaf, as nodes of the call tree: the program's, then what it
 * called in the API or the system, and the kernel. Empty for a library. The caller finishes it.
 */
call_nodes grown_call_way(const struct grown_call *call, const struct call_tree *tree);
