/* Which change a diff says first, and which explains it. */
#pragma once

#include "analysis/diff/diff_result.h"

/* Sets thread_work, headline and culprit, once the rest of the diff is there. */
void headline_choose(struct diff *diff);
