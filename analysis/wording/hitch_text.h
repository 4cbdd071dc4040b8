/* A hitch in words: the code behind it, and what differed in the frame. */
#pragma once

#include "analysis/diagnosis/hitch_functions.h"
#include "common/util/text.h"

/* Whole sentences. `functions` is NULL if `comparison` was made without samples. */
void hitch_text_append(struct text *text, const struct model *model,
                       const struct frame_comparison *comparison, const struct hitch_cause *found,
                       const struct hitch_functions *functions);

/* Likewise, but only what the cause rests on, and functions without their callees. */
void hitch_text_append_summary(struct text *text, const struct model *model,
                               const struct frame_comparison *comparison,
                               const struct hitch_cause *found,
                               const struct hitch_functions *functions);

/* "compile", "upload" and so on. */
const char *cause_name(enum cause cause);

/* The frame whose pipelines a hitch is about: its own, or else the one that it waited for. */
const struct frame_gpu *hitch_pipelines(const struct frame_comparison *comparison,
                                        enum cause cause);
