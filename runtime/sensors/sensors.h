/* Reads the clocks, heat and power of the CPU and of the GPU that the program uses, once a second.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool sensors_are_wanted(void);

/* Readings are due in the middle of each second, so that it is clear which one they belong to. */
uint64_t sensors_next_ns(uint64_t now_ns);

/*
 * On a thread of the program, as it works with a GPU that is not software. The first one counts.
 * The numbers are PCI's, and either may be 0 if it is not known.
 */
void sensors_name_gpu(uint32_t vendor, uint32_t device);

/* Writer only. */
void sensors_read_if_due(void);
