#include "sampler/collect/thread_selection.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/symbols/function_name.h"
#include "common/util/glob.h"

static char *trim(char *word)
{
    word += strspn(word, " \t");
    for (size_t length = strlen(word); length && strchr(" \t", word[length - 1]);)
        word[--length] = '\0';
    return word;
}

static struct selector parse_selector(char *word)
{
    static const char start[] = "start:";
    if (strncasecmp(word, start, strlen(start)) == 0)
        return (struct selector){SELECTOR_START, word, trim(word + strlen(start))};
    return (struct selector){strcasecmp(word, "main") == 0 ? SELECTOR_MAIN : SELECTOR_NAME, word,
                             word};
}

bool thread_selection_init(struct thread_selection *selection, const char *setting)
{
    *selection =
        (struct thread_selection){.mode = strcmp(setting, "all") == 0 ? SELECT_ALL : SELECT_AUTO};
    if (selection->mode == SELECT_ALL || strcmp(setting, "auto") == 0)
        return true;

    selection->text = strdup(setting);
    if (!selection->text)
        return false;
    for (char *word = selection->text, *next; word; word = next) {
        next = strchr(word, ',');
        if (next)
            *next++ = '\0';
        struct selector selector = parse_selector(trim(word));
        if (!*selector.text)
            continue;
        if (!ARRAY_PUSH(&selection->selectors, selector))
            return false;
        selection->mode = SELECT_LISTED;
        selection->needs_stacks |= selector.kind == SELECTOR_START;
    }
    return true;
}

void thread_selection_finish(struct thread_selection *selection)
{
    free(selection->text);
    ARRAY_FINISH(&selection->selectors);
}

/* The kernel keeps only the start of a long name, but people type the whole of it. */
static bool matches_name(const char *pattern, const char *name)
{
    return glob_matches(pattern, name) ||
           (strlen(name) == THREAD_NAME_SIZE - 1 && strncmp(pattern, name, strlen(name)) == 0);
}

bool thread_selection_takes_name(struct thread_selection *selection, const char *name, bool is_main)
{
    bool taken = selection->mode == SELECT_ALL;
    ARRAY_FOR_EACH (selector, &selection->selectors) {
        if (selector->kind != SELECTOR_START &&
            (matches_name(selector->pattern, name) || (selector->kind == SELECTOR_MAIN && is_main)))
            taken = selector->has_matched = true;
    }
    return taken;
}

static bool takes_function(struct thread_selection *selection, const char *name, const char *module)
{
    char buffer[FUNCTION_NAME_SIZE];
    struct text brief = TEXT_IN(buffer);
    function_name_shorten(&brief, name);

    bool taken = false;
    ARRAY_FOR_EACH (selector, &selection->selectors) {
        const char *pattern = selector->pattern;
        if (selector->kind == SELECTOR_START &&
            ((*name && (glob_matches(pattern, name) || glob_matches(pattern, buffer))) ||
             glob_matches(pattern, module)))
            taken = selector->has_matched = true;
    }
    return taken;
}

bool thread_selection_takes_start(struct thread_selection *selection, struct symbolizer *symbolizer,
                                  const struct stack *whole_stack)
{
    /* The outermost frame is the system's entry. Then come libc's, and perhaps a thread library's.
     */
    for (int i = whole_stack->depth - 2; i >= 0; i--) {
        const struct stack_frame *frame = &whole_stack->frames[i];
        const char *module = module_name_of(frame->module->path);
        char buffer[FUNCTION_NAME_SIZE];
        struct text name = TEXT_IN(buffer);
        function_name_from_symbol(&name, symbolizer_find(symbolizer, frame).symbol);
        if (!function_is_system(buffer, module))
            return takes_function(selection, buffer, module);
        if (strncmp(buffer, "std::", strlen("std::")) == 0 && takes_function(selection, buffer, ""))
            return true;
    }
    return false;
}
