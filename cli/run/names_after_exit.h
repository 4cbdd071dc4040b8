/* Completes a capture from a perf map that was written after its sampler had ended. */
#pragma once

#include <stdint.h>

/*
 * Appends the names of generated code that the capture lacks, within `size_limit` bytes. A map from
 * before `run_start_ns`, on os_monotonic_ns, is another process's.
 */
void add_names_after_exit(const char *capture_path, uint64_t run_start_ns, uint64_t size_limit);
