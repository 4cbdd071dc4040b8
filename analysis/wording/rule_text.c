#include "analysis/wording/rule_text.h"

#include <stdlib.h>

#include "analysis/diagnosis/unmatched_rules.h"
#include "analysis/wording/warnings.h"
#include "common/stacks/stage_presets.h"
#include "common/symbols/function_name.h"
#include "common/util/checked_alloc.h"

enum {
    MAX_RULE_WARNINGS = 10,
    LEAST_PERCENT = 10, /* of its caller's running time */
};

/* Whether a stack has come this far within the module that its thread began in, or by plumbing. */
static bool stays_outer(const struct tree_function *caller, const struct tree_function *function)
{
    return function->kind != FUNCTION_MARKER && !function->is_hook &&
           (caller->module == function->module || !caller->module || caller->is_system ||
            function->is_system);
}

/*
 * The module that the program's threads begin in, if most of its functions have no name; a few
 * never do. A driver's unnamed functions do not matter to rules, nor do a library's at exit.
 */
static const struct tree_module *find_stripped_module(const struct call_tree *tree)
{
    int64_t *unnamed_leads = CHECK_ALLOC(calloc(tree->modules.count, sizeof *unnamed_leads));
    bool *is_outer = CHECK_ALLOC(calloc(tree->nodes.count, sizeof *is_outer));
    uint64_t *running_us = CHECK_ALLOC(calloc(tree->nodes.count, sizeof *running_us));
    for (size_t i = tree->nodes.count; i-- > 1;) {
        running_us[i] += tree->nodes.items[i].all.running_us;
        running_us[tree->nodes.items[i].parent] += running_us[i];
    }
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        const struct tree_node *node = &tree->nodes.items[i];
        const struct tree_function *function = call_tree_function_of(tree, i);
        is_outer[i] = node->parent
                          ? is_outer[node->parent] &&
                                running_us[i] * 100 >= LEAST_PERCENT * running_us[node->parent] &&
                                stays_outer(call_tree_function_of(tree, node->parent), function)
                          : tree->threads.items[node->thread].calls_api;
        if (is_outer[i] && node->parent && !function->is_system)
            unnamed_leads[function->module] += function->kind == FUNCTION_UNNAMED ? 1 : -1;
    }

    const struct tree_module *stripped = NULL;
    int64_t largest_lead = 0;
    for (size_t i = 1; i < tree->modules.count; i++) {
        if (unnamed_leads[i] > largest_lead && tree->modules.items[i].name[0] != '[') {
            stripped = &tree->modules.items[i];
            largest_lead = unnamed_leads[i];
        }
    }
    free(running_us);
    free(is_outer);
    free(unnamed_leads);
    return stripped;
}

static void warn_of_rule(struct string_set *warnings, const struct call_tree *tree,
                         const struct unmatched_rule *unmatched)
{
    const struct stage_rule *rule = unmatched->rule;
    const struct tree_function *nearest = &tree->functions.items[unmatched->nearest];
    const char *stage = string_set_get(&tree->rules->stages, rule->stage);
    char name[160], bytes[512];
    struct text brief = TEXT_IN(name), words = TEXT_IN(bytes);
    function_name_shorten(&brief, nearest->name);

    if (unmatched->is_whole_stage)
        text_append(&words, "The stage \"%.50s\" matches no sampled function", stage);
    else
        text_append(&words, "In the stage \"%.50s\", `%.100s` matches no sampled function", stage,
                    rule->pattern);
    if (nearest->rule_stage && stage_rule_matches(rule, nearest->name, &(uint64_t){UINT64_MAX}))
        text_append(&words, " first: an earlier rule gives `%s` to \"%.50s\"", name,
                    string_set_get(&tree->rules->stages, nearest->rule_stage));
    else if (unmatched->nearest && unmatched->is_whole_stage)
        text_append(&words, "; the nearest to `%.100s` is `%s`", rule->pattern, name);
    else if (unmatched->nearest)
        text_append(&words, "; the nearest is `%s`", name);
    text_make_utf8(bytes);
    warnings_add(warnings, "%s.", bytes);
}

static void warn_of_unmatched(struct string_set *warnings, const struct call_tree *tree)
{
    unmatched_rules unmatched = unmatched_rules_find(tree);
    for (size_t i = 0; i < MIN(unmatched.count, MAX_RULE_WARNINGS); i++)
        warn_of_rule(warnings, tree, &unmatched.items[i]);
    if (unmatched.count > MAX_RULE_WARNINGS)
        warnings_add(warnings, "%zu more stage rules match no sampled function.",
                     unmatched.count - MAX_RULE_WARNINGS);
    ARRAY_FINISH(&unmatched);
}

/* A preset has stages for work that many runs never do, so one sentence is enough. */
static void warn_of_unused_stages(struct string_set *warnings, const struct call_tree *tree)
{
    char bytes[512];
    struct text list = TEXT_IN(bytes);
    uint64_t matched = matched_stages(tree);
    for (uint32_t stage = 1; stage <= stage_rules_stage_count(tree->rules); stage++) {
        if (!stages_have(matched, stage))
            text_append(&list, "%s%s", list.length ? ", " : "",
                        string_set_get(&tree->rules->stages, stage));
    }
    if (list.length)
        warnings_add(warnings, "No function of these stages of the preset was sampled: %s.", bytes);
}

void warnings_about_rules(struct string_set *warnings, struct samples *samples)
{
    const struct call_tree *tree = samples_tree(samples);
    if (tree->rules->rules.count == 0 || samples_chosen_preset(samples))
        return;
    struct sample_summary summary = samples_summary(samples);
    const struct tree_module *stripped = find_stripped_module(tree);
    if (!summary.has_run || tree->functions.count == 1) {
        warnings_add(warnings, "Stage rules need stack samples, and there are none.");
    } else if (tree->match_steps_left == 0) {
        warnings_add(warnings,
                     "The stage rules take too long to match, so later functions were not "
                     "matched; give fewer or simpler ones with --stages.");
    } else if (stripped) {
        warnings_add(
            warnings,
            "No stage rule matched in %s, because it is stripped: install its debug symbols, or "
            "give --debug-dir a folder with its unstripped build or debug file (build id %s).",
            stripped->name, *stripped->build_id ? stripped->build_id : "missing");
    } else {
        if (!summary.rules_matched)
            warnings_add(warnings, "No stage rule matched a function outside the API; `drawprof "
                                   "export functions` lists the names that were sampled.");
        if (!stage_rules_are_preset(tree->rules))
            warn_of_unmatched(warnings, tree);
        else if (summary.rules_matched)
            warn_of_unused_stages(warnings, tree);
    }
}

void say_chosen_preset(struct text *text, const struct samples *samples)
{
    const struct call_tree *tree = samples_tree(samples);
    const char *preset = samples_chosen_preset(samples);
    if (!preset || tree->functions.count == 1)
        return;
    const struct tree_module *stripped = find_stripped_module(tree);
    bool has_matched = matched_stages(tree) != 0;
    text_append(text, "The preset `%s`, chosen by the program's name, ", preset);
    if (stripped && has_matched)
        text_append(text, "lacks the symbols of %s, so a stage may hold the time of others.",
                    stripped->name);
    else if (stripped)
        text_append(text, "needs the symbols of %s to split `app` into stages.", stripped->name);
    else if (has_matched)
        text_append(text, "splits `app` into stages.");
    else
        text_append(text, "matches no sampled function; --stages takes your own rules.");
    text_make_utf8(text->bytes);
}

bool chosen_preset_lacks_symbols(const struct samples *samples)
{
    return samples_chosen_preset(samples) && find_stripped_module(samples_tree(samples));
}
