#include "common/capture/pages/piece_list.h"

#include <string.h>

#include "common/os/file.h"
#include "common/util/map.h"

enum {
    PAGES_PER_READ = 16
};

struct reading {
    struct piece_list *list;
    int input;
    uint64_t after_serial, last_serial;
};

static bool add_piece(struct piece_list *list, const struct piece *piece, struct page_header page)
{
    struct listed_piece listed = {piece->serial, list->bytes.count, (uint32_t)piece->size,
                                  piece->continues, page};
    if (!ARRAY_RESERVE(&list->bytes, listed.start + piece->size) ||
        !ARRAY_PUSH(&list->pieces, listed))
        return false;
    memcpy(list->bytes.items + listed.start, piece->bytes, piece->size);
    list->bytes.count += piece->size;
    return true;
}

static bool add_page(const struct reading *reading, uint32_t number, const uint8_t *bytes,
                     size_t size)
{
    if (size < PAGE_HEADER_SIZE)
        return true;
    struct page_header header = page_header_read(bytes);
    struct piece piece;
    size_t used = PAGE_HEADER_SIZE;
    for (size_t next; (next = piece_read(bytes + used, size - used, header, &piece));
         used += next) {
        bool is_wanted =
            piece.serial > reading->after_serial && piece.serial <= reading->last_serial;
        if (is_wanted && !add_piece(reading->list, &piece, header))
            return false;
    }
    return used == PAGE_HEADER_SIZE ||
           ARRAY_PUSH(&reading->list->pages,
                      (struct listed_page){header, number, page_is_full(used)});
}

static bool read_pages(const struct reading *reading, uint32_t first, uint32_t count)
{
    uint8_t bytes[PAGES_PER_READ * PAGE_BYTES];
    ptrdiff_t size = os_input_read_at(reading->input, bytes, (size_t)count * PAGE_BYTES,
                                      (uint64_t)first * PAGE_BYTES);
    for (ptrdiff_t start = 0; start < size; start += PAGE_BYTES) {
        if (!add_page(reading, first++, bytes + start, (size_t)MIN(size - start, PAGE_BYTES)))
            return false;
    }
    return size >= 0;
}

/* The pages that were open then, and those that were started since. They may have been reused. */
static bool read_changed_pages(const struct reading *reading, const struct commit *from,
                               const struct commit *to)
{
    const struct piece_list *list = reading->list;
    for (uint32_t i = 0; i < from->open_count; i++) {
        if (!read_pages(reading, from->open_pages[i], 1))
            return false;
    }
    uint32_t page = from->next_page;
    for (uint64_t started = from->pages_started; started < to->pages_started; started++) {
        size_t known = list->pages.count;
        if (!read_pages(reading, page, 1))
            return false;
        if (list->pages.count == known)
            break;
        page = list->pages.items[known].header.next;
    }
    return true;
}

static int compare_serials(const void *a, const void *b)
{
    const struct listed_piece *first = a, *second = b;
    return COMPARE(first->serial, second->serial);
}

static bool has_every_piece(const struct reading *reading)
{
    uint64_t serial = reading->after_serial;
    ARRAY_SORT(&reading->list->pieces, compare_serials);
    ARRAY_FOR_EACH (piece, &reading->list->pieces) {
        if (piece->serial != ++serial)
            return false;
    }
    return serial == reading->last_serial;
}

static int compare_places(const void *a, const void *b)
{
    const struct listed_page *first = a, *second = b;
    int by_stream = COMPARE(first->header.stream, second->header.stream);
    return by_stream ? by_stream : COMPARE(first->header.index, second->header.index);
}

/* A stream that was dropped while the file was read may have lost any of its pages. */
static bool is_still_there(const struct reading *reading, const struct listed_page *first)
{
    uint8_t bytes[PAGE_HEADER_SIZE];
    return os_input_read_at(reading->input, bytes, sizeof bytes,
                            (uint64_t)first->number * PAGE_BYTES) == sizeof bytes &&
           page_header_read(bytes).stream == first->header.stream;
}

/* Counts each stream's pages, from its first up to any that is missing or damaged. */
static bool measure_streams(const struct reading *reading, struct map *lengths)
{
    uint64_t *length = NULL;
    ARRAY_SORT(&reading->list->pages, compare_places);
    ARRAY_FOR_EACH (page, &reading->list->pages) {
        if (page->header.index == 0 && is_still_there(reading, page)) {
            length = map_insert(lengths, page->header.stream);
            if (!length)
                return false;
            *length = 1;
        } else if (length && page->header.stream == page[-1].header.stream &&
                   page->header.index == *length && page[-1].is_full) {
            ++*length;
        } else {
            length = NULL;
        }
    }
    return true;
}

static bool read_all_pages(const struct reading *reading, uint32_t page_count)
{
    struct piece_list *list = reading->list;
    list->pieces.count = list->bytes.count = list->pages.count = 0;
    for (uint64_t page = 1; page < page_count; page += PAGES_PER_READ) {
        if (!read_pages(reading, (uint32_t)page, (uint32_t)MIN(page_count - page, PAGES_PER_READ)))
            return false;
    }

    struct map lengths = {0};
    bool is_measured = measure_streams(reading, &lengths);
    size_t kept = 0;
    ARRAY_FOR_EACH (piece, &list->pieces) {
        const uint64_t *length = map_find(&lengths, piece->page.stream);
        if (length && piece->page.index < *length)
            list->pieces.items[kept++] = *piece;
    }
    list->pieces.count = kept;
    ARRAY_SORT(&list->pieces, compare_serials);
    map_finish(&lengths);
    return is_measured;
}

bool piece_list_read(struct piece_list *list, int input, const struct commit *from,
                     const struct commit *to)
{
    struct reading reading = {list, input, from->serial, to->serial};
    uint64_t pages_in_file = os_input_status(input).size / PAGE_BYTES + 1;
    uint32_t page_count = (uint32_t)MIN(to->page_count, pages_in_file);
    if (from->serial > 0 && to->pages_started - from->pages_started < page_count) {
        if (!read_changed_pages(&reading, from, to))
            return false;
        if (has_every_piece(&reading))
            return true;
    }
    return read_all_pages(&reading, page_count);
}

void piece_list_finish(struct piece_list *list)
{
    ARRAY_FINISH(&list->pieces);
    ARRAY_FINISH(&list->bytes);
    ARRAY_FINISH(&list->pages);
}
