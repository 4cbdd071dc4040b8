#include "analysis/diagnosis/driver_modules.h"

#include "analysis/model/system_names.h"
#include "common/util/checked_alloc.h"

enum {
    UNASKED,
    NO,
    YES
};

bool driver_modules_has(struct driver_modules *drivers, const struct call_tree *tree,
                        uint32_t module)
{
    uint64_t *answer = CHECK_ALLOC(map_insert(&drivers->answers_by_module, module));
    const char *name = tree->modules.items[module].name;
    if (*answer == UNASKED)
        *answer =
            system_module_is_driver(name) || system_module_is_shader_compiler(name) ? YES : NO;
    return *answer == YES;
}

void driver_modules_finish(struct driver_modules *drivers)
{
    map_finish(&drivers->answers_by_module);
}
