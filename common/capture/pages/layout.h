/*
 * A capture with --keep is a file of pages, so that room is used again without moving a byte.
 * Pages form streams, which are only appended to and are dropped whole. The records lie in
 * numbered pieces, which put those of all streams back in order. See docs/capture-format.md.
 */
#pragma once

#include "common/capture/codec.h"

enum {
    PAGE_BYTES = 2048,
    PAGE_HEADER_SIZE = 12,
    PIECE_MAX_HEADER_SIZE = 16,
    MAX_OPEN_PAGES = 8,

    /* Page 0 holds the file's header, RECORD_PAGES with the commit, and the first records. */
    COMMIT_OFFSET = CAPTURE_HEADER_SIZE + 2,
    COMMIT_SIZE = 96,
    FIRST_RECORDS_OFFSET = COMMIT_OFFSET + COMMIT_SIZE,
};

struct page_header {
    uint32_t stream; /* never used twice. A stream is dropped by a 0 here in its first page. */
    uint32_t index;  /* within the stream */
    uint32_t next;   /* the page that is started after this one, in whichever stream */
};

/* Bytes of records. A record may go on in the piece with the next serial. */
struct piece {
    uint64_t serial;
    bool continues;
    const uint8_t *bytes;
    size_t size;
};

/* Written after each batch of pieces. The pages that it names are all that a follower must read. */
struct commit {
    uint64_t serial; /* later pieces do not count yet */
    uint32_t page_count;
    bool is_closed; /* then plain records follow the last page */
    uint64_t pages_started;
    uint32_t next_page;
    uint32_t open_count;
    uint32_t open_pages[MAX_OPEN_PAGES]; /* those that may get more pieces */
};

/* RECORD_SEGMENT begins a stream of events. If time is missing before it, that is a gap. */
struct segment_record {
    uint64_t start_ns;
};

record_coder segment_record_code;

/* Whether no piece fits behind the first `used` bytes. Only then is the next page started. */
static inline bool page_is_full(size_t used)
{
    return used + PIECE_MAX_HEADER_SIZE >= PAGE_BYTES;
}

void page_header_write(uint8_t *bytes, struct page_header header);
struct page_header page_header_read(const uint8_t *bytes);

/* These return the size. Reading gives 0 for what is torn, or left from the page's earlier use. */
size_t piece_write(uint8_t *bytes, struct page_header page, const struct piece *piece);
size_t piece_read(const uint8_t *bytes, size_t size, struct page_header page, struct piece *piece);
size_t commit_write(uint8_t bytes[COMMIT_SIZE], const struct commit *commit);
size_t commit_read(const uint8_t bytes[COMMIT_SIZE], struct commit *commit);
