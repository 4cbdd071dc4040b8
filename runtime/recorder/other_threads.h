/*
 * With `--sample off`, the running time of the threads that make no API calls. One of them may be
 * the limit, such as an emulator's guest CPU. Otherwise the sampler keeps this account.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Ticker: when it starts, and then once a slice. */
void other_threads_record(uint64_t now_ns, bool last);
