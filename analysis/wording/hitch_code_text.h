/* The code behind a hitch, in words. */
#pragma once

#include "analysis/diagnosis/hitch_functions.h"
#include "common/util/text.h"

/* Whole sentences, each followed by a space; or nothing, if samples and locks say nothing. */
void hitch_code_text_append(struct text *text, const struct model *model,
                            const struct hitch_cause *found,
                            const struct hitch_functions *functions);

/* Likewise, of the first function and at most one other, without their callees. */
void hitch_code_text_append_summary(struct text *text, const struct model *model,
                                    const struct hitch_cause *found,
                                    const struct hitch_functions *functions);
