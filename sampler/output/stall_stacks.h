/* Where a thread spent a stall, in a few words. */
#pragma once

#include "common/util/text.h"
#include "sampler/output/stall_thread.h"

/* "70% decode < load < main | 30% blocked in read < load", with as many parts as fit. */
void stall_stacks_append(struct text *line, const struct stalled_thread *thread,
                         const struct call_tree *tree);
