/* For test programs, whose exit status says whether all was as they expected. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(!!(condition), #condition, __FILE__, __LINE__)

static inline void check(int holds, const char *condition, const char *file, int line)
{
    if (!holds) {
        fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
        exit(1);
    }
}

static inline int is(const char *text, const char *word)
{
    return strcmp(text, word) == 0;
}
