/* A program's own stages, by function name. All zero has no rules. */
#pragma once

#include "common/capture/stage.h"
#include "common/util/string_set.h"
#include "common/util/text.h"

enum {
    STAGE_RULES_MAX_PATTERNS = 4096,
};

struct stage_rule {
    uint32_t stage;
    const char *pattern;
    bool has_call; /* "()" stands in it */
};

struct stage_rules {
    struct string_set stages; /* numbered from 1 */
    struct string_set patterns;
    ARRAY(struct stage_rule) rules;
};

/*
 * Reads a preset by its name, or else a file. On failure leaves no rules, and appends the file, the
 * line and the cause to `problem`.
 */
bool stage_rules_load(struct stage_rules *rules, const char *source, struct text *problem);

/* Likewise for the contents of a file, which `source` names in messages. */
bool stage_rules_parse(struct stage_rules *rules, const char *bytes, size_t size,
                       const char *source, struct text *problem);

/* False when out of memory, past a limit, or for a stage that is built in. */
bool stage_rules_add(struct stage_rules *rules, const char *stage, const char *pattern);

bool stage_is_built_in(const char *name);

/* The stage of the first rule that matches a readable name, or 0. glob.h explains the steps. */
uint32_t stage_rules_match(const struct stage_rules *rules, const char *name, uint64_t *steps_left);
bool stage_rule_matches(const struct stage_rule *rule, const char *name, uint64_t *steps_left);

static inline uint32_t stage_rules_stage_count(const struct stage_rules *rules)
{
    return (uint32_t)rules->stages.strings.count;
}

void stage_rules_finish(struct stage_rules *rules);
