#include "common/capture/pages/layout.h"

#include <string.h>

#include "common/util/hash.h"

enum {
    WORD_SIZE = 4
};

void segment_record_code(struct codec *codec, void *record)
{
    struct segment_record *segment = record;
    codec_time(codec, &segment->start_ns);
}

static void write_word(uint8_t *bytes, uint32_t word)
{
    for (int i = 0; i < WORD_SIZE; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
}

static uint32_t read_word(const uint8_t *bytes)
{
    uint32_t word = 0;
    for (int i = 0; i < WORD_SIZE; i++)
        word |= (uint32_t)bytes[i] << 8 * i;
    return word;
}

void page_header_write(uint8_t *bytes, struct page_header header)
{
    write_word(bytes, header.stream);
    write_word(bytes + 4, header.index);
    write_word(bytes + 8, header.next);
}

struct page_header page_header_read(const uint8_t *bytes)
{
    return (struct page_header){read_word(bytes), read_word(bytes + 4), read_word(bytes + 8)};
}

/* Of what lies between the check itself, at `bytes`, and `end`. It holds only in that page. */
static uint32_t check_of(struct page_header page, const uint8_t *bytes, const uint8_t *end)
{
    uint8_t header[PAGE_HEADER_SIZE];
    page_header_write(header, page);
    uint64_t hash = hash_bytes(HASH_SEED, header, sizeof header);
    hash = hash_bytes(hash, bytes + WORD_SIZE, (size_t)(end - bytes) - WORD_SIZE);
    return (uint32_t)(hash ^ hash >> 32);
}

size_t piece_write(uint8_t *bytes, struct page_header page, const struct piece *piece)
{
    struct codec header = {bytes + WORD_SIZE, bytes + PIECE_MAX_HEADER_SIZE, .writing = true};
    codec_write_varint(&header, piece->serial);
    codec_write_varint(&header, piece->size * 2 + piece->continues);
    memcpy(header.position, piece->bytes, piece->size);
    const uint8_t *end = header.position + piece->size;
    write_word(bytes, check_of(page, bytes, end));
    return (size_t)(end - bytes);
}

size_t piece_read(const uint8_t *bytes, size_t size, struct page_header page, struct piece *piece)
{
    if (size <= WORD_SIZE)
        return 0;
    struct codec header = {(uint8_t *)bytes + WORD_SIZE, (uint8_t *)bytes + size};
    uint64_t serial = codec_read_varint(&header);
    uint64_t both = codec_read_varint(&header);
    if (header.failed || both / 2 == 0 || both / 2 > (uint64_t)(header.end - header.position))
        return 0;
    *piece = (struct piece){serial, both % 2 == 1, header.position, (size_t)(both / 2)};
    const uint8_t *end = piece->bytes + piece->size;
    return read_word(bytes) == check_of(page, bytes, end) ? (size_t)(end - bytes) : 0;
}

static void commit_code(struct codec *codec, struct commit *commit)
{
    codec_u64(codec, &commit->serial);
    codec_u32(codec, &commit->page_count);
    codec_bool(codec, &commit->is_closed);
    codec_u64(codec, &commit->pages_started);
    codec_u32(codec, &commit->next_page);
    codec_below(codec, &commit->open_count, MAX_OPEN_PAGES + 1);
    for (uint32_t i = 0; i < commit->open_count; i++)
        codec_u32(codec, &commit->open_pages[i]);
}

size_t commit_write(uint8_t bytes[COMMIT_SIZE], const struct commit *commit)
{
    struct codec fields = {bytes + WORD_SIZE, bytes + COMMIT_SIZE, .writing = true};
    commit_code(&fields, (struct commit *)commit);
    write_word(bytes, check_of((struct page_header){0}, bytes, fields.position));
    return (size_t)(fields.position - bytes);
}

size_t commit_read(const uint8_t bytes[COMMIT_SIZE], struct commit *commit)
{
    struct codec fields = {(uint8_t *)bytes + WORD_SIZE, (uint8_t *)bytes + COMMIT_SIZE};
    commit_code(&fields, commit);
    if (fields.failed ||
        read_word(bytes) != check_of((struct page_header){0}, bytes, fields.position))
        return 0;
    return (size_t)(fields.position - bytes);
}
