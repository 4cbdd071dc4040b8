/* This process's use of the GPU by the system's own count, where there is one. */
#pragma once

#include <stdint.h>

/* Ticker only: records the use since the last call. The driver takes locks to answer. */
void system_usage_record(uint64_t now_ns);
