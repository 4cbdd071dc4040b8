/* What the fuzz targets for files that name generated code share. */
#pragma once

#include "common/symbols/generated/name_file.h"

typedef void name_file_reader(void *reader, const char *path, const struct name_file_look *look,
                              struct code_blocks *blocks);

/*
 * Reads the bytes with one reader as a file that grows, and with another at once. Both must give
 * the same blocks, and look-ups must find them.
 */
void check_name_file(const uint8_t *bytes, size_t size, name_file_reader *read, void *following,
                     void *at_once);
