/* Keeps work that drawprof does on one of the program's threads out of the program's figures. */
#pragma once

#include <stdint.h>

/*
 * The calling thread has just run for `ns` on drawprof's behalf, inside a present, which is no part
 * of a frame's `cpu`. Takes that time out of the present's own.
 */
void own_time_exclude(uint64_t ns);
