/* The limits that make a diff fail. Each says on standard error why it does, or what it left out.
 */
#pragma once

#include "analysis/diff/diff.h"

bool diff_frame_time_passes(const struct diff *diff, double limit_percent);
bool diff_work_passes(const struct diff *diff, double limit_percent);
