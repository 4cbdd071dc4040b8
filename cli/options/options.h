/* The options about samples that several commands share. A bad value ends in a usage_error. */
#pragma once

#include "common/stacks/stage_rules.h"

#define DEBUG_DIR_HELP "  --debug-dir DIR  look here for the debug files of stripped code\n"
#define STAGES_HELP "  --stages RULES   split `app` by these stage rules: a file or a preset\n"

/* The value of the option that next_option has just returned. */
const char *option_debug_dir(const char *command);

/* The rules live until the next call. */
const struct stage_rules *option_stage_rules(const char *command, const char *source);
