/* Which hitch the user meant by a mark. */
#pragma once

#include "analysis/profile.h"

/* The pointers are NULL where there is none, and hold until the next record or update. */
struct marked_hitches {
    const struct hitch *nearest; /* the last that began before it, within MARK_REACH_NS */
    const struct hitch *worst;   /* another in that time, if it lost more */
    const struct hitch *earlier; /* the last of all before it, if none is that near */
    uint64_t recorded_ns;        /* of that time, in the profile's range */
};

struct marked_hitches marked_hitches_find(const struct profile *profile,
                                          const struct mark_record *mark);

/* Whole sentences, for a mark without a nearest hitch. */
void marked_hitches_say_none(struct text *text, const struct profile *profile,
                             const struct mark_record *mark);

/* 0 if the mark came during it. */
static inline double hitch_seconds_before(const struct hitch *hitch, const struct mark_record *mark)
{
    return (double)subtract_or_zero(mark->time_ns, hitch->end_ns) / NS_PER_S;
}
