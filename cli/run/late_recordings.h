/* A launcher may start the game and end at once. The run goes on for as long as that records. */
#pragma once

#include "cli/run/child.h"
#include "cli/run/run_captures.h"

/* After `program` has ended. Says so if it has to wait. */
void wait_for_late_recordings(struct run_captures *run, const char *program, struct child_end end);
