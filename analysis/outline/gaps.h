/* The time that a capture does not cover, and the figures that stay of it. All zero is empty. */
#pragma once

#include "analysis/outline/time_range.h"
#include "common/capture/records_flight.h"

struct gap {
    uint64_t start_ns, end_ns;
    enum gap_reason reason;
};

struct gaps {
    ARRAY(struct gap) all; /* in order; two touch only if their reasons differ */
    struct time_range time;
    ARRAY(struct second_record) seconds; /* in order, also of the time that is recorded */
};

/* It begins no earlier than the last one ends. */
void gaps_add(struct gaps *gaps, struct gap gap);

/* One that does not follow the last is a copy, and is ignored. */
void gaps_add_second(struct gaps *gaps, const struct second_record *second);
void gaps_finish(struct gaps *gaps);

/* NULL if that moment is in none. */
const struct gap *gaps_find(const struct gaps *gaps, uint64_t time_ns);

/* From the end of the gap before a moment to the start of the next. A gap is part of the former. */
struct time_span gaps_recorded_part(const struct gaps *gaps, uint64_t time_ns);

/* When so much recorded time has passed after a recorded moment. */
uint64_t gaps_add_recorded_ns(const struct gaps *gaps, uint64_t start_ns, uint64_t recorded_ns);

/* Whether most of it lies in time that was not kept, so that it is all there is of that. */
bool gaps_need_second(const struct gaps *gaps, const struct second_record *second);

struct gap_summary {
    size_t count;
    uint64_t ns;
};

/* Of those with one reason, as far as they lie in the span. */
struct gap_summary gaps_summarise(const struct gaps *gaps, enum gap_reason reason,
                                  struct time_span span);

/* A word for scripts. */
const char *gap_reason_name(enum gap_reason reason);

/* The end of the last one, or 0. */
static inline uint64_t gaps_end_ns(const struct gaps *gaps)
{
    return time_range_extent(&gaps->time).end_ns;
}

static inline struct time_span second_span(const struct second_record *second)
{
    return (struct time_span){subtract_or_zero(second->end_ns, second->duration_ns),
                              second->end_ns};
}
