/* C++ symbols through libiberty, at a bounded cost: 200 bytes can stand for terabytes of name. */
#pragma once

#include <stdbool.h>

#include "common/util/text.h"

/* Appends as much of the name as fits. On failure it may have appended a part. */
bool demangle(struct text *name, const char *symbol);
