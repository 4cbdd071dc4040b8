#include "analysis/wording/missing_names.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/model/system_names.h"
#include "common/symbols/pe/pe_file.h"
#include "common/util/checked_alloc.h"

enum {
    NOTABLE_PERCENT = 10, /* of the running time in the program's own code */
    LEAST_US = 10000,
};

static bool is_programs(const struct call_tree *tree, const struct tree_function *function)
{
    const char *module = tree->modules.items[function->module].name;
    return !function->is_system && module[0] != '[' && !system_module_is_driver(module) &&
           !system_module_is_shader_compiler(module);
}

/* Time in the system's code, such as memcpy, counts for the function that called it. */
uint32_t missing_names_in_program(const struct call_tree *tree)
{
    uint32_t *owners = CHECK_ALLOC(calloc(tree->nodes.count, sizeof *owners));
    uint64_t *function_us = CHECK_ALLOC(calloc(tree->functions.count, sizeof *function_us));
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        const struct tree_node *node = &tree->nodes.items[i];
        const struct tree_function *function = call_tree_function_of(tree, i);
        owners[i] =
            function->is_system && !function->is_hook ? owners[node->parent] : node->function;
        function_us[owners[i]] += node->all.running_us;
    }

    uint64_t *unnamed_us = CHECK_ALLOC(calloc(tree->modules.count, sizeof *unnamed_us));
    uint64_t total_us = 0;
    uint32_t worst = 0;
    for (uint32_t i = 1; i < tree->functions.count; i++) {
        const struct tree_function *function = &tree->functions.items[i];
        if (!function_us[i] || !is_programs(tree, function))
            continue;
        total_us += function_us[i];
        unnamed_us[function->module] += function->kind == FUNCTION_UNNAMED ? function_us[i] : 0;
        worst = unnamed_us[function->module] > unnamed_us[worst] ? function->module : worst;
    }
    bool is_notable =
        unnamed_us[worst] >= LEAST_US && unnamed_us[worst] * 100 > NOTABLE_PERCENT * total_us;
    free(unnamed_us);
    free(function_us);
    free(owners);
    return is_notable ? worst : 0;
}

bool missing_names_advise(struct text *advice, const struct tree_module *module)
{
    if (strcmp(module->name, JIT_MODULE_NAME) == 0)
        text_append(advice, "Generated code gets names only if its compiler writes a perf map or a "
                            "jitdump.");
    else if (module->name[0] == '[')
        return false;
    else if (build_id_is_of_pe(module->build_id))
        text_append(advice,
                    "For the names in %s, put its PDB beside it, or run `drawprof report` with "
                    "--debug-dir DIR.",
                    module->name);
    else if (*module->build_id)
        text_append(advice,
                    "For the names in %s, install its debug symbols, or run `drawprof report` with "
                    "--debug-dir DIR or DEBUGINFOD_URLS.",
                    module->name);
    else
        text_append(advice,
                    "For the names in %s, which has no build id, profile it with its symbols or "
                    "with a link to its debug file.",
                    module->name);
    return true;
}
