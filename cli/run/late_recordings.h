/* A launcher may start the game and end at once. The run goes on for as long as that records. */
#pragma once

#include "cli/run/child.h"
#include "cli/run/run_captures.h"

/* After `program` has ended. Says so if it has to wait, and meanwhile goes on calling `watch`. */
void wait_for_late_recordings(const struct run_captures *run, const char *program,
                              struct child_end end, child_watcher *watch, void *context);
