/* Where to start, given the verdict of a run. */
#pragma once

#include "analysis/verdict.h"
#include "util/text.h"

/* Appends a sentence or two, or nothing. */
void advice_append(struct text *text, const struct profile *profile, const struct verdict *verdict);
