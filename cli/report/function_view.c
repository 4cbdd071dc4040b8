#include "cli/report/function_view.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/wording/missing_names.h"
#include "cli/ui/messages.h"
#include "common/util/checked_alloc.h"

enum {
    NAMES_SUGGESTED = 3
};

static void suggest(struct text *text, const struct call_tree *tree, const time_shares *nearest)
{
    struct string_set names = {0};
    for (size_t i = 0; i < nearest->count && names.strings.count < NAMES_SUGGESTED; i++) {
        char buffer[FUNCTION_NAME_SIZE];
        struct text name = TEXT_IN(buffer);
        function_name_shorten(&name, tree->functions.items[nearest->items[i].index].name);
        if (!string_set_find(&names, buffer))
            text_append(text, "%s'%s'", names.strings.count ? ", " : "the nearest: ", buffer);
        CHECK_ALLOC(string_set_add(&names, buffer));
    }
    if (nearest->count == 0)
        text_append(text, "`drawprof export functions` lists those that were sampled");
    string_set_finish(&names);
}

static void tell_not_found(const struct function_view *view, const char *name)
{
    const struct profile *profile = view->profile;
    const struct call_tree *tree = samples_tree(profile->samples);
    char bytes[2 * FUNCTION_NAME_SIZE];
    struct text text = TEXT_IN(bytes);
    if (profile->options.has_frame)
        text_append(&text, " in frame %" PRIu64, profile->options.frame);
    else if (profile->asked.start_ns > 0 || profile->asked.end_ns < UINT64_MAX)
        text_append(&text, " between --from and --to");
    text_append(&text, " has a function '%.500s'; ", name);
    suggest(&text, tree, &view->choice.others);

    uint32_t unnamed = missing_names_in_program(tree);
    if (unnamed) {
        text_append(&text, ". ");
        missing_names_advise(&text, &tree->modules.items[unnamed]);
    }
    if (profile_range_is_empty(profile)) {
        text = TEXT_IN(bytes);
        say_empty_range(&text, &profile->model);
        tell("%s", bytes);
    } else if (!samples_summary(profile->samples).has_run) {
        tell("--function needs stack samples, and the capture has none");
    } else {
        tell("no sample%s", bytes);
    }
}

bool function_view_init(struct function_view *view, const struct profile *profile, const char *name,
                        const char *source_dir)
{
    *view = (struct function_view){profile, .sources = {profile->samples, source_dir}};
    function_choice_init(&view->choice, profile->samples, name);
    const time_shares *chosen = &view->choice.chosen;
    if (chosen->count == 0) {
        tell_not_found(view, name);
        function_choice_finish(&view->choice);
        return false;
    }
    function_detail_init(&view->detail, profile->samples, chosen);

    const struct tree_function *functions = samples_tree(profile->samples)->functions.items;
    const char *first = functions[chosen->items[0].index].name;
    bool has_one_name = true;
    ARRAY_FOR_EACH (function, chosen)
        has_one_name &= strcmp(functions[function->index].name, first) == 0;
    struct text title = TEXT_IN(view->name);
    if (has_one_name)
        text_append(&title, "%s", first);
    else
        function_name_shorten(&title, first);
    text_make_utf8(view->name);
    return true;
}

void function_view_finish(struct function_view *view)
{
    source_files_finish(&view->sources);
    function_detail_finish(&view->detail);
    function_choice_finish(&view->choice);
}
