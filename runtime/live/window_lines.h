/* The lines that the log gets at the end of each window: one for each thread, one for the frame. */
#pragma once

#include "common/capture/records_gpu.h"
#include "runtime/calls/thread.h"

/* Any thread. */
void live_line_add_frame(const struct frame_record *frame);
void live_line_add_gpu(const struct gpu_spans_record *work);

/* Ticker only. Logs the window if asked to, and begins the next. */
void live_line_end_window(uint64_t start_ns, uint64_t end_ns, bool logged);
