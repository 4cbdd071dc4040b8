#pragma once

#include <time.h>

#include "tests/accuracy/game/machine.h"

/* Call it first. It names the calling thread "game". */
void machine_init(void);

uint64_t machine_read_clock(clockid_t clock);

/* Prints "core_wait", the largest share of the run for which a thread with a part in the frames
 * was ready and had no core. */
void machine_print_load(void);
