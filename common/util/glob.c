#include "common/util/glob.h"

#include <string.h>

#include "common/util/macros.h"

static const char *next_character(const char *text)
{
    do
        text++;
    while ((*text & 0xc0) == 0x80);
    return text;
}

/* The first byte from `name` on where what follows a star could match, or the name's end. */
static const char *find_start(const char *pattern, const char *name, uint64_t *steps_left)
{
    if (*pattern == '*' || *pattern == '?' || (*pattern & 0x80))
        return name;
    const char *start = name + strcspn(name, (char[]){*pattern, '\0'});
    *steps_left = subtract_or_zero(*steps_left, 2 + (uint64_t)(start - name) / 16);
    return start;
}

bool glob_matches_within(const char *pattern, const char *name, uint64_t *steps_left)
{
    /* Only the last star ever needs to take more, so no pattern costs more than their product. */
    const char *after_star = NULL, *star_end = NULL;
    while (*name || *pattern == '*') {
        if (*steps_left == 0)
            return false;
        --*steps_left;
        if (*pattern == '*') {
            after_star = ++pattern;
            name = star_end = find_start(pattern, name, steps_left);
        } else if (*pattern == '?') {
            pattern++;
            name = next_character(name);
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = star_end = find_start(pattern, next_character(star_end), steps_left);
        } else {
            return false;
        }
    }
    return *pattern == '\0';
}

bool glob_matches(const char *pattern, const char *name)
{
    return glob_matches_within(pattern, name, &(uint64_t){UINT64_MAX});
}
