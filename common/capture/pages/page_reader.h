/*
 * Makes a file of pages look like a plain capture that only grows. What it has once read stays in
 * memory, so a second pass sees the same records though the file has dropped them.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct page_reader;

/* Sets `*reader` to NULL if the capture has no pages. False if it fails, with errno. */
bool page_reader_create(struct page_reader **reader, int input);
void page_reader_destroy(struct page_reader *reader);

/* As os_input_read_at. No page is read until more than the first records are asked for. */
ptrdiff_t page_reader_read_at(struct page_reader *reader, void *bytes, size_t size,
                              uint64_t offset);

/* Where the plain records behind the pages of a closed file lie in it. 0 for any other offset. */
uint64_t page_reader_file_offset(const struct page_reader *reader, uint64_t offset);

/* Whether another capture follows the last page, as it may in a file that was never closed. */
bool page_reader_is_joined(const struct page_reader *reader);
