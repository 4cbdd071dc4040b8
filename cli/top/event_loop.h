/* Runs top on the terminal, through ncurses. */
#pragma once

#include "cli/top/capture_tail.h"

/* Returns when the user quits or waiting is hopeless; at once, with false, on too plain a terminal.
 */
bool terminal_run(struct capture_tail *tail);
