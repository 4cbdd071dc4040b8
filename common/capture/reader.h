/*
 * Streams the records of a capture, also while it is still being written. A file of pages reads as
 * if its records stood in a row, and offsets count in that row.
 */
#pragma once

#include "common/capture/record.h"
#include "common/capture/status.h"

#define CAPTURE_DAMAGE_TEXT "a record has no kind or is longer than 16,384 bytes"

struct capture_reader {
    int fd;
    uint32_t version;
    uint64_t offset; /* of the next record */
    uint8_t *buffer;
    size_t start, end;
    struct page_reader *pages; /* NULL unless it is a file of pages */
    bool is_joined;            /* a second capture begins at `end` */
};

/* Unless these return CAPTURE_OK, there is nothing to close. */
enum capture_status capture_reader_open_standard_input(struct capture_reader *reader);
enum capture_status capture_reader_open(struct capture_reader *reader, const char *path);
enum capture_status capture_reader_next(struct capture_reader *reader, struct record *record);
void capture_reader_close(struct capture_reader *reader);

/* Visits all records from `*offset`, which it moves, without disturbing the reader. False when out
 * of memory. */
bool capture_reader_scan(const struct capture_reader *reader, uint64_t *offset,
                         void (*visit)(void *context, const struct record *record), void *context);

/* Whether a record that is appended to the file would be read at `offset`. */
bool capture_reader_appends_at(const struct capture_reader *reader, uint64_t offset);

/* Why a capture cannot be read, in words that follow its path. */
const char *capture_status_text(enum capture_status status);
