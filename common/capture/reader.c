#include "common/capture/reader.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/capture/encode.h"
#include "common/capture/pages/page_reader.h"
#include "common/capture/signature.h"
#include "common/os/file.h"

enum {
    BUFFER_SIZE = 16 * CAPTURE_MAX_ENCODED_SIZE,
    MAX_VARINT_SIZE = 10
};

static enum capture_status read_more(struct capture_reader *reader)
{
    if (reader->is_joined)
        return CAPTURE_JOINED;
    reader->end -= reader->start;
    memmove(reader->buffer, reader->buffer + reader->start, reader->end);
    reader->start = 0;

    uint8_t *room = reader->buffer + reader->end;
    size_t size = BUFFER_SIZE - reader->end;
    uint64_t offset = reader->offset + reader->end;
    ptrdiff_t count = reader->pages ? page_reader_read_at(reader->pages, room, size, offset)
                                    : os_input_read_at(reader->fd, room, size, offset);
    if (count < 0)
        return CAPTURE_UNREADABLE;
    if (count == 0)
        return reader->pages && page_reader_is_joined(reader->pages) ? CAPTURE_JOINED
                                                                     : CAPTURE_NO_MORE;

    /* Not only between records: the first capture may have been cut off within one. */
    size_t filled = reader->end + (size_t)count;
    reader->end = signature_find_header(reader->buffer, filled);
    reader->is_joined = reader->end < filled;
    return CAPTURE_OK;
}

static enum capture_status read_header(struct capture_reader *reader)
{
    for (ptrdiff_t count = 1; count > 0 && reader->end < CAPTURE_HEADER_SIZE;) {
        count = os_input_read(reader->fd, reader->buffer + reader->end,
                              CAPTURE_HEADER_SIZE - reader->end);
        if (count < 0)
            return CAPTURE_UNREADABLE;
        reader->end += (size_t)count;
    }
    if (memcmp(reader->buffer, CAPTURE_MAGIC, MIN(reader->end, CAPTURE_MAGIC_SIZE)) != 0)
        return signature_compression(reader->buffer, reader->end);
    if (reader->end < CAPTURE_HEADER_SIZE)
        return CAPTURE_EMPTY;

    for (size_t i = CAPTURE_HEADER_SIZE; i > CAPTURE_MAGIC_SIZE; i--)
        reader->version = reader->version << 8 | reader->buffer[i - 1];
    reader->offset = reader->start = CAPTURE_HEADER_SIZE;
    if (reader->version == 0)
        return CAPTURE_FOREIGN;
    return reader->version > CAPTURE_VERSION ? CAPTURE_NEWER : CAPTURE_OK;
}

/* A capture is read twice, which a pipe does not allow. */
static enum capture_status spool(struct capture_reader *reader)
{
    int copy = os_input_spool(reader->fd, CAPTURE_HEADER_SIZE);
    if (copy < 0)
        return CAPTURE_UNSPOOLED;
    os_input_close(reader->fd);
    reader->fd = copy;
    return CAPTURE_OK;
}

static enum capture_status open_input(struct capture_reader *reader, int input, bool is_at_start)
{
    *reader = (struct capture_reader){.fd = input};
    if (reader->fd < 0)
        return CAPTURE_UNREADABLE;

    reader->buffer = calloc(1, BUFFER_SIZE);
    enum capture_status status = reader->buffer ? read_header(reader) : CAPTURE_UNREADABLE;
    if (status == CAPTURE_OK && (!is_at_start || os_input_status(input).kind != OS_FILE_REGULAR))
        status = spool(reader);
    if (status == CAPTURE_OK && !page_reader_create(&reader->pages, reader->fd))
        status = CAPTURE_UNREADABLE;
    if (status != CAPTURE_OK) {
        int cause = errno;
        capture_reader_close(reader);
        errno = cause;
    }
    return status;
}

enum capture_status capture_reader_open(struct capture_reader *reader, const char *path)
{
    return open_input(reader, os_input_open(path, true), true);
}

enum capture_status capture_reader_open_standard_input(struct capture_reader *reader)
{
    return open_input(reader, os_input_open_standard(), false);
}

enum capture_status capture_reader_next(struct capture_reader *reader, struct record *record)
{
    for (;;) {
        uint8_t *first = reader->buffer + reader->start;
        struct codec prefix = {first, reader->buffer + reader->end};
        codec_u32(&prefix, &record->kind);
        uint64_t length = codec_read_varint(&prefix);

        /* Kind 0 is what a file system leaves in blocks that a crash kept from being written. */
        if (prefix.failed ? prefix.end - first >= 2 * MAX_VARINT_SIZE
                          : record->kind == 0 || length > CAPTURE_MAX_RECORD_SIZE)
            return CAPTURE_DAMAGED;

        if (!prefix.failed && length <= (uint64_t)(prefix.end - prefix.position)) {
            record->fields = (struct codec){prefix.position, prefix.position + length};
            record->offset = reader->offset;
            reader->start += (size_t)(record->fields.end - first);
            reader->offset += (size_t)(record->fields.end - first);
            return CAPTURE_OK;
        }

        enum capture_status status = read_more(reader);
        if (status != CAPTURE_OK)
            return status;
    }
}

bool capture_reader_scan(const struct capture_reader *reader, uint64_t *offset,
                         void (*visit)(void *context, const struct record *record), void *context)
{
    struct capture_reader scanner = {reader->fd, reader->version, *offset, malloc(BUFFER_SIZE),
                                     .pages = reader->pages};
    if (!scanner.buffer)
        return false;
    struct record record = {0};
    while (capture_reader_next(&scanner, &record) == CAPTURE_OK)
        visit(context, &record);
    *offset = scanner.offset;
    free(scanner.buffer);
    return true;
}

void capture_reader_close(struct capture_reader *reader)
{
    os_input_close(reader->fd);
    page_reader_destroy(reader->pages);
    free(reader->buffer);
    *reader = (struct capture_reader){.fd = -1};
}

bool capture_reader_appends_at(const struct capture_reader *reader, uint64_t offset)
{
    uint64_t size = os_input_status(reader->fd).size;
    return size == (reader->pages ? page_reader_file_offset(reader->pages, offset) : offset);
}

#define COMPRESSED_TEXT(format, unpacker)                                                  \
    "the file is compressed with " format ": unpack it, or pipe it in, as with `" unpacker \
    " FILE | drawprof report -`"

const char *capture_status_text(enum capture_status status)
{
    static char text[160];
    switch (status) {
    case CAPTURE_UNREADABLE:
        return strerror(errno);
    case CAPTURE_UNSPOOLED:
        snprintf(text, sizeof text, "cannot copy it into the folder for temporary files: %s",
                 strerror(errno));
        return text;
    case CAPTURE_EMPTY:
        return "the file is empty or ends within its header: nothing was recorded in it";
    case CAPTURE_FOREIGN:
        return "not a drawprof capture";
    case CAPTURE_GZIP:
        return COMPRESSED_TEXT("gzip", "zcat");
    case CAPTURE_ZSTD:
        return COMPRESSED_TEXT("zstd", "zstdcat");
    case CAPTURE_XZ:
        return COMPRESSED_TEXT("xz", "xzcat");
    case CAPTURE_BZIP2:
        return COMPRESSED_TEXT("bzip2", "bzcat");
    case CAPTURE_ZIP:
        return COMPRESSED_TEXT("zip", "unzip -p");
    case CAPTURE_7_ZIP:
        return COMPRESSED_TEXT("7-Zip", "7z x -so");
    case CAPTURE_JOINED:
        return "the file holds several captures, one after another";
    case CAPTURE_NEWER:
        return "the capture has a newer format version than this drawprof reads; update drawprof";
    case CAPTURE_DAMAGED:
        return "the capture is damaged: " CAPTURE_DAMAGE_TEXT;
    default:
        return "no error";
    }
}
