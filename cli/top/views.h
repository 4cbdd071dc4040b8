/* What each of top's views lists. Rows come in an order that stays the same from second to second.
 */
#pragma once

#include "cli/top/listing.h"
#include "cli/top/tail_period.h"

enum view {
    VIEW_STAGES,
    VIEW_CALLS,
    VIEW_GPU,
    VIEW_COUNTERS,
    VIEW_FUNCTIONS,
    VIEW_HITCHES,
    VIEW_NOTES,
    VIEW_COUNT,
};

const char *view_name(enum view view);
void view_fill(enum view view, const struct period *period, struct listing *listing);

/* Everything that is counted, for the mode with columns. */
void view_fill_all_counters(const struct period *period, struct listing *listing);
