#include "common/stacks/stage_presets.h"

#include <string.h>
#include <strings.h>

static const struct {
    const char *name;
    const char *text;
} presets[] = {
#include "common/stacks/stage_presets.inc"
};

static const struct {
    const char *program;
    const char *preset;
} programs[] = {
    {"dolphin", "dolphin"},     {"dosbox", "dosbox"}, {"mgba", "mgba"},
    {"retroarch", "retroarch"}, {"yuzu", "yuzu"},     {"eden", "yuzu"},
    {"suyu", "yuzu"},           {"sudachi", "yuzu"},  {"citron", "yuzu"},
};

const char *stage_preset_text(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        if (strcasecmp(name, presets[i].name) == 0)
            return presets[i].text;
    }
    return NULL;
}

void stage_presets_list(struct text *names)
{
    for (size_t i = 0; i < COUNT_OF(presets); i++)
        text_append(names, "%s%s", i ? ", " : "", presets[i].name);
}

/* The first word counts, as of dolphin-emu-nogui, mgba-qt or Eden.AppImage. */
const char *stage_preset_for_program(const char *program)
{
    size_t length = strcspn(program, "-_. ");
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        if (strlen(programs[i].program) == length &&
            strncasecmp(program, programs[i].program, length) == 0)
            return programs[i].preset;
    }
    return NULL;
}

static bool have_same_patterns(const struct stage_rules *a, const struct stage_rules *b)
{
    bool same = a->rules.count == b->rules.count;
    for (size_t i = 0; same && i < a->rules.count; i++)
        same = strcmp(a->rules.items[i].pattern, b->rules.items[i].pattern) == 0;
    return same;
}

bool stage_rules_are_preset(const struct stage_rules *rules)
{
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(presets) && !found; i++) {
        char bytes[1];
        struct text problem = TEXT_IN(bytes);
        struct stage_rules preset = {0};
        found = stage_rules_load(&preset, presets[i].name, &problem) &&
                have_same_patterns(rules, &preset);
        stage_rules_finish(&preset);
    }
    return found;
}
