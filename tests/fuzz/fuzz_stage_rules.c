/* Reads the input as a file of stage rules, and matches names with what it gives. */
#include <stdlib.h>
#include <string.h>

#include "common/capture/format.h"
#include "common/stacks/stage_rules.h"
#include "common/util/glob.h"
#include "tests/fuzz/fuzz.h"

static void check_rule(const struct stage_rules *rules, const struct stage_rule *rule)
{
    const char *stage = string_set_get(&rules->stages, rule->stage);
    REQUIRE(stage && stage[0] && fuzz_is_printable(stage, strlen(stage), ""));
    REQUIRE(rule->pattern[0] && strlen(rule->pattern) < CAPTURE_MAX_STRING_SIZE);

    /* A pattern is also a name, with brackets in any order, and matches itself. */
    bool is_text = fuzz_is_printable(rule->pattern, strlen(rule->pattern), "");
    REQUIRE(!is_text || glob_matches(rule->pattern, rule->pattern));
    REQUIRE(stage_rules_match(rules, rule->pattern, &(uint64_t){UINT64_MAX}) || !is_text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct stage_rules rules = {0};
    char message[512];
    struct text problem = TEXT_IN(message);
    if (!stage_rules_parse(&rules, (const char *)bytes, size, "rules.ini", &problem)) {
        REQUIRE(rules.rules.count == 0 && stage_rules_stage_count(&rules) == 0);
        REQUIRE(strncmp(message, "rules.ini:", strlen("rules.ini:")) == 0);
        REQUIRE(message[strlen("rules.ini:")] != '0');
        REQUIRE(fuzz_is_printable(message, problem.length, ""));
        return 0;
    }

    REQUIRE(problem.length == 0 && rules.rules.count > 0);
    REQUIRE(stage_rules_stage_count(&rules) <= STAGE_RULES_MAX_STAGES);
    ARRAY_FOR_EACH (rule, &rules.rules)
        check_rule(&rules, rule);
    stage_rules_finish(&rules);
    return 0;
}
