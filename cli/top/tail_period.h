/* The period that top shows: one window, or all so far. */
#pragma once

#include "cli/tables/period.h"
#include "cli/top/capture_tail.h"

#define WHOLE_RUN SIZE_MAX

/* It refers to itself, so it cannot be moved. */
struct tail_period {
    struct period period;
    struct time_range range;
};

/* The tail must have a window to show. The period holds until the next poll. */
void tail_period_init(struct tail_period *shown, const struct capture_tail *tail, size_t window);
void tail_period_finish(struct tail_period *shown);
