/* The period that top shows: one row of second_rows.h, or the whole run so far. */
#pragma once

#include "cli/tables/second_rows.h"
#include "cli/top/capture_tail.h"

#define WHOLE_RUN SIZE_MAX

/* It refers to itself, so it cannot be moved. */
struct tail_period {
    struct period period;
    struct time_range range;
    size_t window;    /* or WHOLE_RUN */
    second_rows rows; /* all that can be shown */
};

/* The caller finishes the array. */
second_rows tail_rows_of(const struct capture_tail *tail);

/* It takes over the rows, of which there is at least one. The period holds until the next poll. */
void tail_period_init(struct tail_period *shown, const struct capture_tail *tail, second_rows rows,
                      size_t row);

struct period_stack {
    uint32_t node; /* in the call tree */
    double running_ms, blocked_ms;
};

struct period_stacks {
    ARRAY(struct period_stack) all;
    double seconds;
    bool is_whole_capture; /* the period's own samples have been forgotten */
};

/* The samples that the period's functions come from. The caller finishes the array. */
struct period_stacks tail_period_stacks(const struct tail_period *shown,
                                        const struct capture_tail *tail);
void tail_period_finish(struct tail_period *shown);
