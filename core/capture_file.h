/* The capture on disk. A failure costs one message and ends the capture. Writer thread only. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/settings.h"

void capture_file_open(const struct settings *settings);

/* Takes whole records. */
void capture_file_append(const uint8_t *bytes, size_t size);

void capture_file_close(void);
