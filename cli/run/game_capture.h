/* Which of a run's captures is the game's. */
#pragma once

#include "cli/captures/captures.h"
#include "cli/run/child.h"

/*
 * The one that drew most, where what the program has handed over to weighs more. Size does not
 * tell: names of functions can be most of a launcher's capture. There must be at least one.
 */
const struct found_capture *game_capture_among(const capture_list *captures, struct child_end end);
