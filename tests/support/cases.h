/* For test programs that are run as PROGRAM CASE [ARGUMENT]. */
#pragma once

#include <stdbool.h>
#include <string.h>

struct named_case {
    const char *name;
    void (*run)(void);
};

// clang-format off
#define NAMED_CASE(function) {#function, function}
// clang-format on

/* `cases` ends with a NULL name. Returns whether one had this name, which may be NULL. */
static inline bool named_case_run(const struct named_case *cases, const char *name)
{
    while (cases->name && (!name || strcmp(cases->name, name) != 0))
        cases++;
    if (cases->name)
        cases->run();
    return cases->name != NULL;
}
