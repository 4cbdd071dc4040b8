/* A freeze at the end of a run in words. */
#pragma once

#include "analysis/diagnosis/freeze.h"
#include "common/util/text.h"

/* Whole sentences, with the stacks. */
void freeze_text_append(struct text *text, const struct model *model, const struct freeze *freeze);
