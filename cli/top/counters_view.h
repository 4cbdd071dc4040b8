/* top's view of all that is counted: work, statistics, hardware counters and sensors. */
#pragma once

#include "cli/tables/period.h"
#include "cli/top/listing.h"

void counters_view_fill(const struct period *period, struct listing *listing);
