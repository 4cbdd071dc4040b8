/* With --keep, the figures of each second, which stay when its other records go. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Ticker only, at the end of each slice. */
void seconds_record(uint64_t now_ns, bool last);
