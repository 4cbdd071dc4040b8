#include "common/capture/pages/page_reader.h"

#include <stdlib.h>
#include <string.h>

#include "common/capture/pages/joined_records.h"
#include "common/capture/pages/piece_list.h"
#include "common/capture/signature.h"
#include "common/os/file.h"

/* A commit that is being written may read torn. One that stays so is damaged. */
enum {
    COMMIT_TRIES = 100
};

struct page_reader {
    int input;
    struct commit commit; /* up to which all is joined */
    struct joined_records joined;
};

bool page_reader_create(struct page_reader **reader, int input)
{
    uint8_t page[PAGE_BYTES];
    ptrdiff_t size = os_input_read_at(input, page, sizeof page, 0);
    *reader = NULL;
    if (size < FIRST_RECORDS_OFFSET || page[CAPTURE_HEADER_SIZE] != RECORD_PAGES ||
        page[CAPTURE_HEADER_SIZE + 1] != COMMIT_SIZE)
        return size >= 0;

    *reader = calloc(1, sizeof **reader);
    if (!*reader)
        return false;
    (*reader)->input = input;
    struct joined_records *joined = &(*reader)->joined;
    return ARRAY_AT(&joined->bytes, CAPTURE_HEADER_SIZE - 1) &&
           joined_records_add(joined, page + FIRST_RECORDS_OFFSET,
                              (size_t)size - FIRST_RECORDS_OFFSET);
}

void page_reader_destroy(struct page_reader *reader)
{
    if (reader)
        joined_records_finish(&reader->joined);
    free(reader);
}

/* Without a commit, every piece that is whole counts. */
static struct commit read_commit(int input)
{
    uint8_t bytes[COMMIT_SIZE];
    struct commit commit;
    for (int try = 0; try < COMMIT_TRIES; try++) {
        if (os_input_read_at(input, bytes, sizeof bytes, COMMIT_OFFSET) == sizeof bytes &&
            commit_read(bytes, &commit))
            return commit;
    }
    return (struct commit){.serial = UINT64_MAX, .page_count = UINT32_MAX};
}

static bool join_pieces(struct joined_records *joined, const struct piece_list *list)
{
    ARRAY(uint8_t) records = {0};
    uint64_t serial = 0;
    bool has_memory = true;
    ARRAY_FOR_EACH (piece, &list->pieces) {
        if (piece->serial != serial + 1)
            records.count = 0;
        serial = piece->serial;
        has_memory = has_memory && ARRAY_RESERVE(&records, records.count + piece->size);
        if (!has_memory || !records.items)
            break;
        memcpy(records.items + records.count, list->bytes.items + piece->start, piece->size);
        records.count += piece->size;
        if (!piece->continues) {
            has_memory = joined_records_add(joined, records.items, records.count);
            records.count = 0;
        }
    }
    ARRAY_FINISH(&records);
    return has_memory;
}

static bool catch_up(struct page_reader *reader)
{
    struct commit commit = read_commit(reader->input);
    if (commit.serial < reader->commit.serial)
        return true;
    struct piece_list list = {0};
    bool is_read = commit.serial == reader->commit.serial ||
                   (piece_list_read(&list, reader->input, &reader->commit, &commit) &&
                    join_pieces(&reader->joined, &list));
    piece_list_finish(&list);
    reader->commit = commit;
    return is_read;
}

uint64_t page_reader_file_offset(const struct page_reader *reader, uint64_t offset)
{
    if (!reader->commit.is_closed || offset < reader->joined.bytes.count)
        return 0;
    return (uint64_t)reader->commit.page_count * PAGE_BYTES + offset - reader->joined.bytes.count;
}

ptrdiff_t page_reader_read_at(struct page_reader *reader, void *bytes, size_t size, uint64_t offset)
{
    const struct joined_records *joined = &reader->joined;
    if (offset >= joined->bytes.count && !reader->commit.is_closed && !catch_up(reader))
        return -1;
    if (offset < joined->bytes.count) {
        size = MIN(size, joined->bytes.count - (size_t)offset);
        memcpy(bytes, joined->bytes.items + offset, size);
        return (ptrdiff_t)size;
    }
    uint64_t in_file = page_reader_file_offset(reader, offset);
    return in_file ? os_input_read_at(reader->input, bytes, size, in_file) : 0;
}

bool page_reader_is_joined(const struct page_reader *reader)
{
    /* A writer that is killed leaves its last page short, and perhaps some that it did not count.
     */
    uint8_t bytes[16 * PAGE_BYTES];
    uint64_t start = subtract_or_zero(reader->commit.page_count, 1) * PAGE_BYTES;
    ptrdiff_t size =
        os_input_read_at(reader->input, bytes, sizeof bytes, MAX(start, FIRST_RECORDS_OFFSET));
    return size > 0 && signature_find_header(bytes, (size_t)size) < (size_t)size;
}
