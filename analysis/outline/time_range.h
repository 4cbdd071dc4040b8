/* Which time a figure covers. Every sum is clipped to one, and every rate divided by its length. */
#pragma once

#include <stdint.h>

#include "common/util/array.h"
#include "common/util/macros.h"

struct time_span {
    uint64_t start_ns, end_ns;
};

static inline uint64_t time_span_middle_ns(struct time_span span)
{
    return span.start_ns + (span.end_ns - span.start_ns) / 2;
}

struct time_range_part {
    uint64_t start_ns, end_ns;
    uint64_t before_ns; /* the length of the parts before it */
};

/* Its parts are in order and do not touch. All zero is empty. */
struct time_range {
    ARRAY(struct time_range_part) parts;
};

/* A range of one part that lives to the end of the block. It is neither added to nor finished. */
#define TIME_RANGE(start, end) \
    ((struct time_range){{.items = &(struct time_range_part){start, end}, .count = 1}})

/* What lies before the range's end is ignored. */
void time_range_add(struct time_range *range, uint64_t start_ns, uint64_t end_ns);
void time_range_finish(struct time_range *range);

uint64_t time_range_length_ns(const struct time_range *range);
uint64_t time_range_search_overlap_ns(const struct time_range *range, uint64_t start_ns,
                                      uint64_t end_ns);

/* It is asked for every sample and span. Most ranges have one part, and need no search. */
static inline uint64_t time_range_overlap_ns(const struct time_range *range, uint64_t start_ns,
                                             uint64_t end_ns)
{
    const struct time_range_part *only = range->parts.items;
    if (range->parts.count == 1)
        return subtract_or_zero(MIN(end_ns, only->end_ns), MAX(start_ns, only->start_ns));
    return time_range_search_overlap_ns(range, start_ns, end_ns);
}

/* The part that holds a moment. All zero if none does. */
struct time_span time_range_part_at(const struct time_range *range, uint64_t time_ns);

/* From its first moment to its last. */
struct time_span time_range_extent(const struct time_range *range);

static inline bool time_range_has(const struct time_range *range, uint64_t time_ns)
{
    return time_range_overlap_ns(range, time_ns, time_ns + 1) > 0;
}

static inline bool time_range_covers(const struct time_range *range, uint64_t start_ns,
                                     uint64_t end_ns)
{
    return start_ns < end_ns && time_range_overlap_ns(range, start_ns, end_ns) == end_ns - start_ns;
}
