#include "sampler/unwind/linux/dwarf_reader.h"

void dwarf_reader_fail(struct dwarf_reader *reader)
{
    reader->left = 0;
    reader->has_failed = true;
}

struct dwarf_reader dwarf_read_bytes(struct dwarf_reader *reader, uint64_t size)
{
    if (size > reader->left) {
        dwarf_reader_fail(reader);
        return *reader;
    }
    struct dwarf_reader part = {reader->next, (size_t)size, reader->has_failed};
    reader->next += part.left;
    reader->left -= part.left;
    return part;
}

uint64_t dwarf_read_unsigned(struct dwarf_reader *reader, size_t size)
{
    struct dwarf_reader bytes = dwarf_read_bytes(reader, size);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.left; i++)
        value |= (uint64_t)bytes.next[i] << 8 * i;
    return value;
}

static uint64_t extend_sign(uint64_t value, size_t bits)
{
    return bits > 0 && bits < 64 && value >> (bits - 1) ? value | UINT64_MAX << bits : value;
}

uint64_t dwarf_read_signed(struct dwarf_reader *reader, size_t size)
{
    return extend_sign(dwarf_read_unsigned(reader, size), 8 * size);
}

static uint64_t read_leb(struct dwarf_reader *reader, bool is_signed)
{
    uint64_t value = 0;
    for (size_t bits = 0; bits < 64; bits += 7) {
        uint64_t byte = dwarf_read_unsigned(reader, 1);
        value |= (byte & 0x7f) << bits;
        if (byte < 0x80)
            return is_signed ? extend_sign(value, bits + 7) : value;
    }
    dwarf_reader_fail(reader);
    return 0;
}

uint64_t dwarf_read_uleb(struct dwarf_reader *reader)
{
    return read_leb(reader, false);
}

uint64_t dwarf_read_sleb(struct dwarf_reader *reader)
{
    return read_leb(reader, true);
}
