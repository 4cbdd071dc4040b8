#pragma once

#include <stdbool.h>

#include "common/util/text.h"

/*
 * If the symbol is a C++ name of Microsoft's compiler, appends it as `Scope::name`, without its
 * parameters. Templates and operators are appended as they are.
 */
bool msvc_name_append(struct text *name, const char *symbol);
