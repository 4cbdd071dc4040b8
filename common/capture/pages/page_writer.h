/*
 * Writes a file of pages. After any of its writes the file reads as it did at the last commit,
 * less the streams that were dropped since.
 */
#pragma once

#include "common/capture/pages/layout.h"
#include "common/util/array.h"

/* Kept behind the last page, for the records that end the capture. */
enum {
    PAGE_WRITER_END_ROOM = 32
};

typedef void page_output(void *context, const uint8_t *bytes, size_t size, uint64_t offset);

/* All zero is a new stream. */
struct page_stream {
    struct page_header header; /* of the last page */
    uint32_t first_page, last_page;
    uint32_t page_count;
    uint32_t used; /* of the last page */
};

struct page_writer {
    page_output *write;
    void *context;
    uint32_t capacity; /* pages that streams may have */
    uint32_t in_use;
    uint32_t last_stream;
    uint32_t first_free;
    uint32_t never_used;   /* the first such page */
    ARRAY(uint32_t) links; /* from each page to the next of its stream, or of the free ones */
    struct commit commit;
    bool has_uncommitted;
};

/* Writes page 0, with `records` in it. The file will never be larger than `size_limit`. */
void page_writer_init(struct page_writer *writer, page_output *write, void *context,
                      uint64_t size_limit, const uint8_t *records, size_t size);
void page_writer_finish(struct page_writer *writer);

bool page_writer_has_room(const struct page_writer *writer, const struct page_stream *stream,
                          size_t size);

/* Takes whole records, for which there is room. False when out of memory. */
bool page_writer_append(struct page_writer *writer, struct page_stream *stream,
                        const uint8_t *records, size_t size);

void page_writer_drop(struct page_writer *writer, struct page_stream *stream);

/* `open` are all streams that may still grow, at most MAX_OPEN_PAGES. */
void page_writer_commit(struct page_writer *writer, const struct page_stream *const *open,
                        size_t count);

/* Commits, with up to PAGE_WRITER_END_ROOM bytes of last records. */
void page_writer_close(struct page_writer *writer, const uint8_t *records, size_t size);
