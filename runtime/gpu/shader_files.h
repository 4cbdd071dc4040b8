/* --shader-dir: each shader's code goes to a file once, written by the writer thread. */
#pragma once

#include <stddef.h>

#include "common/capture/records_gpu.h"

/* Any thread. Returns room for `size` bytes of code, or NULL if it is not wanted or not new. */
char *shader_files_begin(uint64_t hash, enum shader_language language, size_t size);

/* Hands over what the caller has filled. */
void shader_files_end(char *code);

/* Both of those. */
void shader_files_add(uint64_t hash, enum shader_language language, const void *code, size_t size);

/* Writer only. */
void shader_files_write(void);
