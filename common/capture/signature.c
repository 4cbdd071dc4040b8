#include "common/capture/signature.h"

#include <string.h>

#include "common/capture/format.h"
#include "common/os/file.h"
#include "common/util/macros.h"

static const struct {
    const char *magic;
    enum capture_status status;
} compressions[] = {
    {"\x1f\x8b", CAPTURE_GZIP},
    {"\x28\xb5\x2f\xfd", CAPTURE_ZSTD},
    {"\x50\x2a\x4d\x18", CAPTURE_ZSTD}, /* pzstd begins with a frame that is skipped */
    {"\3757zXZ", CAPTURE_XZ},
    {"BZh", CAPTURE_BZIP2},
    {"PK\3\4", CAPTURE_ZIP},
    {"7z\xbc\xaf", CAPTURE_7_ZIP},
};

enum capture_status signature_compression(const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(compressions); i++) {
        size_t length = strlen(compressions[i].magic);
        if (size >= length && memcmp(bytes, compressions[i].magic, length) == 0)
            return compressions[i].status;
    }
    return CAPTURE_FOREIGN;
}

/* A name or a note may hold the magic too, but not with a version behind it, which is no text. */
static bool is_header(const uint8_t bytes[CAPTURE_HEADER_SIZE])
{
    const uint8_t *version = bytes + CAPTURE_MAGIC_SIZE;
    return memcmp(bytes, CAPTURE_MAGIC, CAPTURE_MAGIC_SIZE) == 0 && version[0] > 0 &&
           version[0] < '\t' && !version[1] && !version[2] && !version[3];
}

size_t signature_find_header(const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at + CAPTURE_HEADER_SIZE <= size; at++) {
        const uint8_t *first =
            memchr(bytes + at, CAPTURE_MAGIC[0], size - CAPTURE_HEADER_SIZE + 1 - at);
        if (!first)
            break;
        at = (size_t)(first - bytes);
        if (is_header(first))
            return at;
    }
    return size;
}

const char *signature_protection(const char *path)
{
    uint8_t start[CAPTURE_HEADER_SIZE] = {0};
    os_file_read_start(path, start, sizeof start);
    if (memcmp(start, CAPTURE_MAGIC, CAPTURE_MAGIC_SIZE) == 0)
        return "is a capture";
    return signature_compression(start, sizeof start) == CAPTURE_FOREIGN
               ? NULL
               : "is compressed and may hold a capture";
}
