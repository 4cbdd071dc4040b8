#include "common/capture/pages/page_writer.h"

#include <string.h>

#include "common/capture/encode.h"

enum {
    PIECE_MAX_SIZE = PAGE_BYTES - PAGE_HEADER_SIZE - PIECE_MAX_HEADER_SIZE,
    UNUSABLE_PAGES = 2, /* page 0, and the one that is promised as the next */
};

static uint64_t offset_of(uint32_t page)
{
    return (uint64_t)page * PAGE_BYTES;
}

void page_writer_init(struct page_writer *writer, page_output *write, void *context,
                      uint64_t size_limit, const uint8_t *records, size_t size)
{
    uint64_t pages = subtract_or_zero(size_limit, PAGE_WRITER_END_ROOM) / PAGE_BYTES;
    *writer = (struct page_writer){
        .write = write,
        .context = context,
        .capacity = (uint32_t)subtract_or_zero(MIN(pages, INT32_MAX), UNUSABLE_PAGES),
        .never_used = 2,
        .commit = {.page_count = 1, .next_page = 1},
    };
    uint8_t page[PAGE_BYTES] = {0};
    capture_encode_header(page);
    page[CAPTURE_HEADER_SIZE] = RECORD_PAGES;
    page[CAPTURE_HEADER_SIZE + 1] = COMMIT_SIZE;
    commit_write(page + COMMIT_OFFSET, &writer->commit);
    memcpy(page + FIRST_RECORDS_OFFSET, records, MIN(size, PAGE_BYTES - FIRST_RECORDS_OFFSET));
    write(context, page, sizeof page, 0);
}

void page_writer_finish(struct page_writer *writer)
{
    ARRAY_FINISH(&writer->links);
}

static size_t room_in_last_page(const struct page_stream *stream)
{
    if (stream->page_count == 0 || page_is_full(stream->used))
        return 0;
    return PAGE_BYTES - PIECE_MAX_HEADER_SIZE - stream->used;
}

bool page_writer_has_room(const struct page_writer *writer, const struct page_stream *stream,
                          size_t size)
{
    uint64_t free_pages = writer->capacity - writer->in_use;
    return size <= room_in_last_page(stream) + free_pages * PIECE_MAX_SIZE;
}

static uint32_t take_free_page(struct page_writer *writer)
{
    uint32_t page = writer->first_free;
    if (!page)
        return writer->never_used++;
    writer->first_free = writer->links.items[page];
    return page;
}

static bool start_page(struct page_writer *writer, struct page_stream *stream)
{
    struct commit *commit = &writer->commit;
    uint32_t page = commit->next_page;
    if (!ARRAY_AT(&writer->links, page))
        return false;
    if (stream->page_count == 0) {
        stream->header.stream = ++writer->last_stream;
        stream->first_page = page;
    } else {
        writer->links.items[stream->last_page] = page;
    }
    commit->next_page = take_free_page(writer);
    commit->page_count = MAX(commit->page_count, page + 1);
    commit->pages_started++;
    writer->in_use++;
    stream->header.index = stream->page_count++;
    stream->header.next = commit->next_page;
    stream->last_page = page;
    stream->used = PAGE_HEADER_SIZE;
    return true;
}

bool page_writer_append(struct page_writer *writer, struct page_stream *stream,
                        const uint8_t *records, size_t size)
{
    while (size > 0) {
        uint8_t page[PAGE_BYTES];
        uint32_t from = stream->used;
        if (room_in_last_page(stream) == 0) {
            if (!start_page(writer, stream))
                return false;
            page_header_write(page, stream->header);
            from = 0;
        }
        size_t taken = MIN(size, room_in_last_page(stream));
        struct piece piece = {++writer->commit.serial, taken < size, records, taken};
        stream->used += (uint32_t)piece_write(page + stream->used, stream->header, &piece);
        writer->write(writer->context, page + from, stream->used - from,
                      offset_of(stream->last_page) + from);
        writer->has_uncommitted = true;
        records += taken;
        size -= taken;
    }
    return true;
}

void page_writer_drop(struct page_writer *writer, struct page_stream *stream)
{
    if (stream->page_count > 0) {
        static const uint8_t no_stream[sizeof stream->header.stream];
        writer->write(writer->context, no_stream, sizeof no_stream, offset_of(stream->first_page));
        writer->links.items[stream->last_page] = writer->first_free;
        writer->first_free = stream->first_page;
        writer->in_use -= stream->page_count;
    }
    *stream = (struct page_stream){0};
}

static void write_commit(struct page_writer *writer)
{
    uint8_t bytes[COMMIT_SIZE];
    writer->write(writer->context, bytes, commit_write(bytes, &writer->commit), COMMIT_OFFSET);
    writer->has_uncommitted = false;
}

void page_writer_commit(struct page_writer *writer, const struct page_stream *const *open,
                        size_t count)
{
    struct commit *commit = &writer->commit;
    if (!writer->has_uncommitted)
        return;
    commit->open_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (room_in_last_page(open[i]) > 0)
            commit->open_pages[commit->open_count++] = open[i]->last_page;
    }
    write_commit(writer);
}

void page_writer_close(struct page_writer *writer, const uint8_t *records, size_t size)
{
    writer->write(writer->context, records, size, offset_of(writer->commit.page_count));
    writer->commit.is_closed = true;
    write_commit(writer);
}
