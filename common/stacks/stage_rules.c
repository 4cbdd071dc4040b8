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
        strstr(pattern, "()") != NULL,
    };
    return rule.stage && rule.pattern && ARRAY_PUSH(&rules->rules, rule);
}

/* Reports show names in full and short, and people copy either, or write a C function as a call. */
struct name_forms {
    const char *full;
    char brief[FUNCTION_NAME_SIZE];
    char call[FUNCTION_NAME_SIZE]; /* empty if the name has parameters of its own */
};

static void name_forms_init(struct name_forms *forms, const char *name)
{
    struct text brief = TEXT_IN(forms->brief), call = TEXT_IN(forms->call);
    forms->full = name;
    function_name_shorten(&brief, name);
    if (!strchr(name, '('))
        text_append(&call, "%s()", name);
}

static bool matches(const struct stage_rule *rule, const struct name_forms *forms,
                    uint64_t *steps_left)
{
    return glob_matches_within(rule->pattern, forms->full, steps_left) ||
           glob_matches_within(rule->pattern, forms->brief, steps_left) ||
           (forms->call[0] && rule->has_call &&
            glob_matches_within(rule->pattern, forms->call, steps_left));
}

bool stage_rule_matches(const struct stage_rule *rule, const char *name, uint64_t *steps_left)
{
    struct name_forms forms;
    name_forms_init(&forms, name);
    return matches(rule, &forms, steps_left);
}

uint32_t stage_rules_match(const struct stage_rules *rules, const char *name, uint64_t *steps_left)
{
    if (rules->rules.count == 0 || *steps_left == 0)
        return 0;
    struct name_forms forms;
    name_forms_init(&forms, name);
    ARRAY_FOR_EACH (rule, &rules->rules) {
        if (matches(rule, &forms, steps_left))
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
