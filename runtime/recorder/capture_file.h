/* The capture on disk. A failure costs one message and ends the capture. Writer thread only. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/settings/settings.h"

/* First, on a thread of the program: on ours, getenv could meet the program's setenv. */
void capture_file_read_environment(void);

void capture_file_open(const struct settings *settings);

/* Takes whole records. */
void capture_file_append(const uint8_t *bytes, size_t size);

void capture_file_close(void);
