/* Keeps the flight captures in the default folder within a size. */
#pragma once

#include <stdint.h>

#include "common/os/file.h"

/*
 * Removes the oldest until the rest fit, of those that still have the name that drawprof gave them
 * and are not being written. No other file is counted or touched. `folder` ends in a slash.
 */
void folder_limit_apply(const char *folder, uint64_t size_limit, struct os_file_status own_capture);
