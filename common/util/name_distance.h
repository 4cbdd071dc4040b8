/* How near a name is to what someone typed, for suggestions. */
#pragma once

#include <stddef.h>

enum {
    NAME_TOO_FAR = 1000
};

/*
 * The fewest edits that make `typed` a part of `name`, whatever the case of their letters; or
 * NAME_TOO_FAR if that takes more than one for every four bytes.
 */
size_t name_distance(const char *typed, const char *name);
