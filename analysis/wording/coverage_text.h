/* What a capture leaves out on purpose: its gaps, and the calls that --flight does not wrap. */
#pragma once

#include "analysis/model/model.h"
#include "common/util/text.h"

/* Each appends whole sentences about the options' range, or nothing. */
void say_time_not_kept(struct text *text, const struct model *model);
void say_time_paused(struct text *text, const struct model *model);
void say_unwrapped_stages(struct text *text, const struct model *model);

/* Why the range has no recorded time. */
void say_empty_range(struct text *text, const struct model *model);

/* "not kept" or "paused" */
const char *gap_reason_words(enum gap_reason reason);
