/* Counts what drawprof lost and what it cost. Any thread; an atomic add on a shared line. */
#pragma once

#include "common/capture/records_run.h"

void self_stats_add_drops(enum drop_kind kind, uint64_t count);
void self_stats_add_cost(enum cost_kind kind, uint64_t ns);

/* One thread at a time: records what was added since the last call. */
void self_stats_send(uint64_t now_ns);
