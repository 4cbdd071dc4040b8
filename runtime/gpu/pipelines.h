/* Events in the life of pipelines and programs. Any thread; each takes the record queue's lock. */
#pragma once

#include <stddef.h>

#include "common/capture/records_gpu.h"

/* Fills in its number, frame and time. Returns the number, which is never 0. */
uint32_t pipelines_created(struct pipeline_record *pipeline);

/* `name` ends at its NUL or after `length` bytes. */
void pipelines_named(uint32_t id, const char *name, size_t length);

/* The caller remembers that it has reported this, and does so once. */
void pipelines_first_used(uint32_t id);
