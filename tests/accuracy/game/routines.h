/* The program's own code: what usual frames run, and the routines that only stutters do. */
#pragma once

#include <stdint.h>

#include "tests/accuracy/game/scenario.h"

/* A thread's work for a frame, and the stutter that is planted in it. */
void simulate(enum site_thread thread, uint64_t frame, uint64_t ns);

/* The thread that now and then holds the lock for a long time. */
void run_saver(void);

/* It takes about this long. */
typedef void routine(uint64_t ns);

/* Ends the program if there is no routine of the stutter's name. */
routine *routine_of(const struct stutter *stutter);
