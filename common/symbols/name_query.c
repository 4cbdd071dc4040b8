#include "common/symbols/name_query.h"

#include <string.h>

#include "common/util/glob.h"

static size_t length_if_first(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0 ? strlen(start) : 0;
}

static void remove_noise(char *name)
{
    char *kept = name;
    for (const char *next = name; *next;) {
        size_t skipped = *next == ' ' ? 1 : length_if_first(next, "(anonymous namespace)::");
        if (length_if_first(next, "[abi:") && strchr(next, ']'))
            skipped = strcspn(next, "]") + 1;
        if (skipped)
            next += skipped;
        else
            *kept++ = *next++;
    }
    *kept = '\0';
}

void name_forms_init(struct name_forms *forms, const char *name)
{
    struct text whole = TEXT_IN(forms->whole), brief = TEXT_IN(forms->brief);
    text_append(&whole, "::%s", name + length_if_first(name, "::"));
    function_name_shorten(&brief, forms->whole);
    remove_noise(forms->whole);
    remove_noise(forms->brief);
}

/* The name in a declaration follows the last space outside brackets before its parameters. */
static const char *skip_return_type(const char *typed)
{
    const char *name = typed;
    int depth = 0;
    for (const char *next = typed; *next && !length_if_first(next, "operator"); next++) {
        if (depth == 0 && *next == '(' && !length_if_first(next, "(anonymous namespace)"))
            return name;
        depth += (*next == '<' || *next == '(') - (*next == '>' || *next == ')');
        if (depth == 0 && *next == ' ' && next[1] != '(')
            name = next + strspn(next, " *&");
    }
    return strstr(typed, "operator") ? name : typed;
}

void name_query_init(struct name_query *query, const char *typed)
{
    char buffer[FUNCTION_NAME_SIZE];
    struct text name = TEXT_IN(buffer);
    function_name_from_symbol(&name, typed);
    name_forms_init(&query->forms, skip_return_type(buffer));
    const char *whole = query->forms.whole, *brief = query->forms.brief;
    query->has_types = !length_if_first(whole, brief) ||
                       (whole[strlen(brief)] && !length_if_first(whole + strlen(brief), "()"));

    struct text pattern = TEXT_IN(query->pattern);
    if (!strpbrk(brief, "*?") && !strstr(whole, ".."))
        return;
    text_append(&pattern, "*");
    for (const char *next = whole; *next;) {
        bool is_cut = length_if_first(next, "..");
        text_append(&pattern, "%c", is_cut ? '*' : *next);
        next += is_cut ? strspn(next, ".") : 1;
    }
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static bool has_part(const char *whole, const char *part)
{
    const char *found = strstr(whole, part), *rest = found ? found + strlen(part) : NULL;
    return rest && (!*rest || *rest == '(' || length_if_first(rest, "const"));
}

enum name_match name_query_match(const struct name_query *query, const struct name_forms *name)
{
    const struct name_forms *typed = &query->forms;
    if (ends_with(name->brief, typed->brief)) {
        bool has_brackets = strcmp(typed->whole, typed->brief) != 0;
        if (has_brackets && has_part(name->whole, typed->whole))
            return strcmp(name->whole, typed->whole) == 0 ? MATCH_WHOLE : MATCH_PART_OF_WHOLE;
        return strcmp(name->brief, typed->brief) == 0 ? MATCH_QUALIFIED : MATCH_UNQUALIFIED;
    }
    bool fits = *query->pattern && (glob_matches(query->pattern, name->brief) ||
                                    glob_matches(query->pattern, name->whole));
    return fits ? MATCH_PATTERN : MATCH_NONE;
}
