/* Where to start, given the verdict of a run. */
#pragma once

#include "analysis/verdicts.h"
#include "common/util/text.h"

/* Appends a sentence or two, or nothing. */
void advice_append(struct text *text, const struct profile *profile, const struct verdict *verdict);
