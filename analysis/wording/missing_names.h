/* How to get the names that sampled code lacks. */
#pragma once

#include "common/stacks/call_tree.h"
#include "common/util/text.h"

/* The program's own module in which much running time has no name, or 0. Drivers do not count. */
uint32_t missing_names_in_program(const struct call_tree *tree);

/* Appends one sentence. Returns false, and appends nothing, for a module that cannot have names. */
bool missing_names_advise(struct text *advice, const struct tree_module *module);
