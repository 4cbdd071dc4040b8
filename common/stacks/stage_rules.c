#include "common/stacks/stage_rules.h"

#include <string.h>

#include "common/symbols/function_name.h"
#include "common/util/glob.h"

bool stage_is_built_in(const char *name)
{
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        if (strcmp(name, stage_name(stage)) == 0)
            return true;
    }
    return false;
}

bool stage_rules_add(struct stage_rules *rules, const char *stage, const char *pattern)
{
    if (stage_is_built_in(stage) || rules->rules.count >= STAGE_RULES_MAX_PATTERNS ||
        (stage_rules_stage_count(rules) >= STAGE_RULES_MAX_STAGES &&
         !string_set_find(&rules->stages, stage)))
        return false;
    struct stage_rule rule = {
        string_set_add(&rules->stages, stage),
        string_set_get(&rules->patterns, string_set_add(&rules->patterns, pattern)),
    };
    return rule.stage && rule.pattern && ARRAY_PUSH(&rules->rules, rule);
}

uint32_t stage_rules_match(const struct stage_rules *rules, const char *name, uint64_t *steps_left)
{
    if (rules->rules.count == 0 || *steps_left == 0)
        return 0;

    /* Reports show names in both forms, and people copy either. */
    char buffer[FUNCTION_NAME_SIZE];
    struct text brief = TEXT_IN(buffer);
    function_name_shorten(&brief, name);
    ARRAY_FOR_EACH (rule, &rules->rules) {
        if (glob_matches_within(rule->pattern, name, steps_left) ||
            glob_matches_within(rule->pattern, buffer, steps_left))
            return rule->stage;
    }
    return 0;
}

void stage_rules_finish(struct stage_rules *rules)
{
    string_set_finish(&rules->stages);
    string_set_finish(&rules->patterns);
    ARRAY_FINISH(&rules->rules);
}
