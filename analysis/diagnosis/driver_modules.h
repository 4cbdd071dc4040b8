/* Remembers which modules of a call tree are a driver's, or its compiler. All zero is empty. */
#pragma once

#include "common/stacks/call_tree.h"

struct driver_modules {
    struct map answers_by_module;
};

bool driver_modules_has(struct driver_modules *drivers, const struct call_tree *tree,
                        uint32_t module);
void driver_modules_finish(struct driver_modules *drivers);
