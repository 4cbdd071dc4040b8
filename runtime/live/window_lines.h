/* The lines that the log gets at the end of each window: one for each thread, one for the frames.
 */
#pragma once

#include "runtime/live/live_stats.h"

void window_lines_log_thread(const char *name, const struct thread_window *window,
                             const struct rule_stages *rules, double seconds);
void window_lines_log_frames(const struct window_totals *totals, double seconds, uint64_t end_ns);
