/* The counters of a trace: the figures of each frame, and the rates and sensors of each second. */
#pragma once

#include "analysis/profile.h"
#include "cli/export/trace/trace_writer.h"

/*
 * For a complete profile, since a frame's GPU time comes after the frame. Returns whether some of
 * the GPU's counters are estimates.
 */
bool counter_tracks_write(struct trace_writer *writer, const struct profile *profile,
                          bool shows_progress);
