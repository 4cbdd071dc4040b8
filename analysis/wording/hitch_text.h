/* A hitch in words: its cause, what differed in the frame, and what helps. */
#pragma once

#include "analysis/diagnosis/hitch_cause.h"
#include "common/util/text.h"

/* Whole sentences. `is_sampled` says whether `comparison` was made with samples. */
void hitch_text_append(struct text *text, const struct model *model,
                       const struct frame_comparison *comparison, const struct hitch_cause *found,
                       bool is_sampled);

/* "compile", "upload" and so on. */
const char *cause_name(enum cause cause);

/* What usually helps, as a sentence. */
const char *cause_advice(enum cause cause);
