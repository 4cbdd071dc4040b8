/* Runs top on the terminal, through ncurses: reads keys, polls the capture and redraws. */
#pragma once

#include "cli/top/capture_tail.h"

/* Returns when the user quits or waiting is hopeless. False at once on too plain a terminal. */
bool event_loop_run(struct capture_tail *tail);
