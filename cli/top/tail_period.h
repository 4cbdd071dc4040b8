/* The period that top shows: one window, or all so far. */
#pragma once

#include "cli/tables/period.h"
#include "cli/top/capture_tail.h"

#define WHOLE_RUN SIZE_MAX

/* The tail must have a window to show. The period holds until the next poll. */
struct period tail_period(const struct capture_tail *tail, size_t window);
void tail_period_finish(struct period *period);
