#include "analysis/diagnosis/unmatched_rules.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "common/symbols/function_name.h"
#include "common/util/checked_alloc.h"
#include "common/util/glob.h"

enum {
    LOOSE_SIZE = 128,
    MAX_STEPS = 200000000, /* a fraction of a second */
};

_Static_assert(STAGE_RULES_MAX_STAGES <= 64, "a stage is a bit");

/* A name or a pattern without what people get wrong: case, parameters, and ".*" for "*". */
struct loose_name {
    char text[LOOSE_SIZE];
    uint32_t function;
};

struct name_search {
    const struct call_tree *tree;
    ARRAY(struct loose_name) names;
    uint64_t steps_left;
};

struct nearest {
    uint32_t function;
    unsigned distance;
};

static struct loose_name loosen(const char *name, uint32_t function)
{
    struct loose_name loose = {.function = function};
    struct text brief = TEXT_IN(loose.text);
    function_name_shorten(&brief, name);
    char *end = loose.text;
    for (const char *next = loose.text; *next; next++) {
        if (next[0] != '.' || next[1] != '*')
            *end++ = (char)tolower((unsigned char)*next);
    }
    *end = '\0';
    return loose;
}

/* The fewest edits that make a pattern match a name. Namespaces that it leaves out are free. */
static unsigned edit_distance(const char *pattern, const char *name)
{
    size_t length = strlen(name);
    unsigned row[LOOSE_SIZE] = {0};
    for (size_t i = 1; i <= length; i++)
        row[i] = name[i - 1] == ':' ? 0 : row[i - 1] + 1;
    for (; *pattern; pattern++) {
        unsigned diagonal = row[0];
        row[0] += *pattern != '*';
        for (size_t i = 1; i <= length; i++) {
            unsigned above = row[i], shorter = MIN(above, row[i - 1]);
            unsigned replaced = diagonal + (*pattern != '?' && *pattern != name[i - 1]);
            row[i] = *pattern == '*' ? shorter : MIN(shorter + 1, replaced);
            diagonal = above;
        }
    }
    return row[length];
}

static struct nearest find_nearest(struct name_search *search, const char *pattern)
{
    struct loose_name loose = loosen(pattern, 0);
    struct nearest nearest = {0, UINT_MAX};
    ARRAY_FOR_EACH (name, &search->names) {
        if (nearest.distance == 0 || search->steps_left == 0)
            break;
        search->steps_left =
            subtract_or_zero(search->steps_left, (strlen(loose.text) + 1) * LOOSE_SIZE / 2);
        unsigned distance = edit_distance(loose.text, name->text);
        if (distance < nearest.distance)
            nearest = (struct nearest){name->function, distance};
    }
    return search->steps_left ? nearest : (struct nearest){0, UINT_MAX};
}

static struct unmatched_rule nearest_of_stage(struct name_search *search, uint32_t stage)
{
    struct unmatched_rule best = {.is_whole_stage = true};
    unsigned least = UINT_MAX;
    ARRAY_FOR_EACH (rule, &search->tree->rules->rules) {
        if (rule->stage != stage)
            continue;
        struct nearest nearest = find_nearest(search, rule->pattern);
        if (!best.rule || nearest.distance < least) {
            best.rule = rule;
            best.nearest = nearest.function;
            least = nearest.distance;
        }
    }
    return best;
}

/* A function of another stage or of none, which a pattern that matches nothing fits loosely. */
static uint32_t find_misspelt(struct name_search *search, const struct stage_rule *rule)
{
    char buffer[LOOSE_SIZE + 3];
    struct text in_namespace = TEXT_IN(buffer);
    struct loose_name loose = loosen(rule->pattern, 0);
    text_append(&in_namespace, "*::%s", loose.text);
    uint32_t found = 0;
    ARRAY_FOR_EACH (name, &search->names) {
        if (search->steps_left == 0)
            return 0;
        if (!glob_matches_within(loose.text, name->text, &search->steps_left) &&
            !glob_matches_within(buffer, name->text, &search->steps_left))
            continue;
        const struct tree_function *function = &search->tree->functions.items[name->function];
        search->steps_left = subtract_or_zero(search->steps_left, strlen(function->name));
        if (stage_rule_matches(rule, function->name, &search->steps_left))
            return 0;
        if (!found && function->rule_stage != rule->stage)
            found = name->function;
    }
    return search->steps_left ? found : 0;
}

uint64_t matched_stages(const struct call_tree *tree)
{
    uint64_t stages = 0;
    ARRAY_FOR_EACH (function, &tree->functions) {
        if (function->rule_stage)
            stages |= UINT64_C(1) << (function->rule_stage - 1);
    }
    return stages;
}

unmatched_rules unmatched_rules_find(const struct call_tree *tree)
{
    struct name_search search = {tree, .steps_left = MAX_STEPS};
    for (uint32_t i = 1; i < tree->functions.count; i++) {
        const struct tree_function *function = &tree->functions.items[i];
        if (function->kind == FUNCTION_NAMED && !function->is_hook)
            CHECK_ALLOC(ARRAY_PUSH(&search.names, loosen(function->name, i)));
    }

    unmatched_rules unmatched = {0};
    uint64_t matched = matched_stages(tree);
    for (uint32_t stage = 1; stage <= stage_rules_stage_count(tree->rules); stage++) {
        if (stages_have(matched, stage))
            continue;
        struct unmatched_rule nearest = nearest_of_stage(&search, stage);
        if (nearest.rule)
            CHECK_ALLOC(ARRAY_PUSH(&unmatched, nearest));
    }
    ARRAY_FOR_EACH (rule, &tree->rules->rules) {
        uint32_t function = stages_have(matched, rule->stage) ? find_misspelt(&search, rule) : 0;
        if (function)
            CHECK_ALLOC(ARRAY_PUSH(&unmatched, (struct unmatched_rule){rule, function}));
    }
    ARRAY_FINISH(&search.names);
    return unmatched;
}
