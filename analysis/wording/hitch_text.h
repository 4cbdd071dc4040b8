/* Says what differed in a slow frame. */
#pragma once

#include "analysis/diagnosis/hitch_cause.h"
#include "common/util/text.h"

void hitch_words_append(struct text *text, const struct profile *profile,
                        const struct frame_study *study, const struct blame *blame);
