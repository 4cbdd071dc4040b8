#include "cli/options/options.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/ui/messages.h"

const char *option_debug_dir(const char *command)
{
    if (access(optarg, R_OK) != 0)
        usage_error(command, "--debug-dir: %s: %s", optarg, strerror(errno));
    return optarg;
}

const struct stage_rules *option_stage_rules(const char *command, const char *source)
{
    static struct stage_rules rules;
    char bytes[4096];
    struct text problem = TEXT_IN(bytes);
    stage_rules_finish(&rules);
    if (!stage_rules_load(&rules, source, &problem))
        usage_error(command, "--stages: %s", bytes);
    return &rules;
}
