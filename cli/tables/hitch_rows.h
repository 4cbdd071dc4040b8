/* Which hitches a list has room for, and when they came. */
#pragma once

#include "analysis/profile.h"
#include "cli/tables/ranking.h"
#include "cli/ui/format.h"

static inline double hitch_weight(const struct hitch *hitch)
{
    return hitch->is_unfinished ? INFINITY : hitch->excess_ms;
}

/* Indexes in `all`, of at most `room` among the first `count`: a freeze, and then the worst. */
ranking rank_hitches(const struct hitches *hitches, size_t count, size_t room);

/* Puts such a choice in order of time. */
void order_hitches_by_time(ranking *chosen);

/* "21:04:17" in this machine's time zone, or "" if the capture does not say when it began. */
struct formatted time_of_day(const struct profile *profile, uint64_t time_ns);
struct formatted hitch_time_of_day(const struct profile *profile, const struct hitch *hitch);
