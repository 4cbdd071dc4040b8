/* The stage rules that are built in, and the programs that they are for. */
#pragma once

#include "common/stacks/stage_rules.h"

/* The rules file of a preset, whatever the case of `name`; or NULL. */
const char *stage_preset_text(const char *name);

/* Appends their names, with commas. */
void stage_presets_list(struct text *names);

/* The name of the preset for a program, or NULL. */
const char *stage_preset_for_program(const char *program);

/* Whether these are the rules of a preset. A capture keeps its rules, but not their source. */
bool stage_rules_are_preset(const struct stage_rules *rules);
