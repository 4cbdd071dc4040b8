/* Says why a run has left no capture: the cause if it is known, and else the likely ones. */
#pragma once

#include "cli/run/child.h"
#include "cli/run/installation.h"
#include "cli/run/run_captures.h"
#include "cli/run/sandbox.h"

/* `unwritten` is that of run_captures_find. */
void explain_no_capture(const char *program, const struct run_settings *settings,
                        const struct run_captures *run, const struct installation *installation,
                        const struct sandbox *sandbox, const struct child_end *end, bool unwritten);
