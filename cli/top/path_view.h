/* top's view of what the frames of a period waited for. */
#pragma once

#include "cli/tables/period.h"
#include "cli/top/listing.h"

void path_view_fill(const struct period *period, struct listing *listing);
