/* Tells captures and compressed files by their first bytes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/capture/status.h"

/* The status that names the compression, or else CAPTURE_FOREIGN. */
enum capture_status signature_compression(const uint8_t *bytes, size_t size);

/* Where the first whole header of a capture begins, or `size`. */
size_t signature_find_header(const uint8_t *bytes, size_t size);

/* Why no output may go into that file, in words that follow its path, or NULL. */
const char *signature_protection(const char *path);
