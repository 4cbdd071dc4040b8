/* Symbols as people read them. */
#pragma once

#include <stdbool.h>

#include "common/util/text.h"

enum {
    FUNCTION_NAME_SIZE = 2048
};

/* Appends a symbol demangled, without its version or a suffix such as ".cold". */
void function_name_from_symbol(struct text *name, const char *symbol);

/* Appends a readable name without its template arguments and parameters. */
void function_name_shorten(struct text *brief, const char *name);
