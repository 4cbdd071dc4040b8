/* Why the GPU is slow, in words. */
#pragma once

#include "analysis/diagnosis/pass_limit.h"
#include "analysis/diagnosis/slowdown.h"
#include "common/util/text.h"

/* "arithmetic" and so on, or NULL if it is unclear. */
const char *pass_bound_name(enum pass_bound bound);

/* "gpu-clock" and so on. */
const char *slowdown_cause_name(enum slowdown_cause cause);

/* These append whole sentences after a space, or nothing. */
void say_pass_limit(struct text *text, const struct pass_limit *limit);
void say_slowdown(struct text *text, enum slowdown_cause cause, const struct slowdown *slowdown);
