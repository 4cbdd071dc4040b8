/*
 * Reads what the program has printed to a file and not yet flushed. The C library flushes only
 * after drawprof has ended, and not at all when the program is killed. Nothing of the program's is
 * locked or changed.
 */
#pragma once

#include "common/symbols/generated/name_file.h"

/* As read_unflushed of name_file_look. A stream is recognized by its file's name alone. */
ptrdiff_t stdio_buffer_read(const char *path, char bytes[NAME_FILE_BUFFER_SIZE]);
