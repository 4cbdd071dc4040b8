/* What the reader of a report should know about its samples, and what to do about it. */
#pragma once

#include "analysis/model/samples.h"

void sample_warnings_add(struct profile *profile, const struct sample_summary *summary,
                         const struct call_tree *tree, bool rules_matched);

/* A word for scripts. */
const char *unsampled_reason_name(enum unsampled_reason reason);
