/* What each of top's views lists. Rows keep their order from second to second. */
#pragma once

#include "cli/tables/period.h"
#include "cli/top/listing.h"

enum view {
    VIEW_STAGES,
    VIEW_CALLS,
    VIEW_GPU,
    VIEW_COUNTERS,
    VIEW_FUNCTIONS,
    VIEW_HITCHES,
    VIEW_NOTES,
    VIEW_PATH,
    VIEW_COUNT,
};

const char *view_name(enum view view);
void view_fill(enum view view, const struct period *period, struct listing *listing);

/* Everything that is counted, for the mode with columns. */
void view_fill_all_counters(const struct period *period, struct listing *listing);
