/* The period that top shows: one row of second_rows.h, or the whole run so far. */
#pragma once

#include "cli/tables/second_rows.h"
#include "cli/top/capture_tail.h"

#define WHOLE_RUN SIZE_MAX

/* It refers to itself, so it cannot be moved. */
struct tail_period {
    struct period period;
    struct time_range range;
    second_rows rows; /* all that can be shown */
};

/* The caller finishes the array. */
second_rows tail_rows_of(const struct capture_tail *tail);

/* It takes over the rows, of which there is at least one. The period holds until the next poll. */
void tail_period_init(struct tail_period *shown, const struct capture_tail *tail, second_rows rows,
                      size_t row);
void tail_period_finish(struct tail_period *shown);
