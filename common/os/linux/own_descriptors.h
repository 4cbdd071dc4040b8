/*
 * A table of file descriptors for drawprof's threads alone. In the program's table each open would
 * take the lowest free number, which the program may count on, or close and reuse the next moment.
 */
#pragma once

#include <stdbool.h>

/*
 * Gives the calling thread, and those that it starts, a table with none of the program's files.
 * Where the kernel refuses, as before Linux 5.9, they stay in the program's.
 */
void own_descriptors_create(void);

/* Whether that has worked. For those threads only. */
bool own_descriptors_exist(void);
