/* DWARF's numbers, from bytes that may be damaged. Past the end there are only zeros. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct dwarf_reader {
    const uint8_t *next;
    size_t left;
    bool has_failed; /* and then nothing is left */
};

void dwarf_reader_fail(struct dwarf_reader *reader);

/* Moves past `size` bytes, and returns a reader of those. */
struct dwarf_reader dwarf_read_bytes(struct dwarf_reader *reader, uint64_t size);

/* Of 1 to 8 bytes. Signed numbers come in two's complement, so that no sum of them overflows. */
uint64_t dwarf_read_unsigned(struct dwarf_reader *reader, size_t size);
uint64_t dwarf_read_signed(struct dwarf_reader *reader, size_t size);

uint64_t dwarf_read_uleb(struct dwarf_reader *reader);
uint64_t dwarf_read_sleb(struct dwarf_reader *reader);
