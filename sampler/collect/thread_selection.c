#include "sampler/collect/thread_selection.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/os/linux/procfs.h"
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

bool selection_init(struct selection *selection, const char *setting)
{
    *selection = (struct selection){.mode = strcmp(setting, "all") == 0 ? SELECT_ALL : SELECT_AUTO};
    if (selection->mode == SELECT_ALL || strcmp(setting, "auto") == 0)
        return true;

    char *rest = selection->text = strdup(setting);
    if (!rest)
        return false;
    for (char *word; (word = strsep(&rest, ","));) {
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

void selection_finish(struct selection *selection)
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

bool selection_takes_name(struct selection *selection, const char *name, bool is_main)
{
    bool taken = selection->mode == SELECT_ALL;
    ARRAY_FOR_EACH (selector, &selection->selectors) {
        if (selector->kind != SELECTOR_START &&
            (matches_name(selector->pattern, name) || (selector->kind == SELECTOR_MAIN && is_main)))
            taken = selector->has_matched = true;
    }
    return taken;
}

static bool takes_function(struct selection *selection, const char *name, const char *module)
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

bool selection_takes_start(struct selection *selection, struct namer *namer,
                           const struct stack *whole_stack)
{
    /* The outermost frame is clone or _start. Then come libc's, and perhaps a thread library's. */
    for (int i = whole_stack->depth - 2; i >= 0; i--) {
        const struct frame *frame = &whole_stack->frames[i];
        const char *module = basename(frame->module->path);
        char buffer[FUNCTION_NAME_SIZE];
        struct text name = TEXT_IN(buffer);
        function_name_from_symbol(&name, namer_find(namer, frame).symbol);
        if (!function_is_plumbing(buffer, module))
            return takes_function(selection, buffer, module);
        if (strncmp(buffer, "std::", strlen("std::")) == 0 && takes_function(selection, buffer, ""))
            return true;
    }
    return false;
}
