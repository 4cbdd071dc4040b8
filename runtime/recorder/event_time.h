/* Some events reach the writer well after their time: samples, GPU results and lists of waits. */
#pragma once

#include "common/capture/record.h"

#define EVENT_IS_CURRENT UINT64_MAX

/* The time of such an event, or of the first in its batch. EVENT_IS_CURRENT for all others. */
uint64_t event_time_ns(const struct record *record);
