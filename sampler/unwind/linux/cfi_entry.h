/* The entries of .eh_frame: an FDE describes one function, and its CIE what many have in common. */
#pragma once

#include "sampler/unwind/linux/dwarf_reader.h"

struct cfi_function {
    uintptr_t start; /* only good for comparing with what cfi_read_address gives for this FDE */
    uintptr_t size;
    uint64_t code_factor, data_factor;
    uint64_t return_column;
    uint8_t address_encoding;
    bool is_signal_frame;
    struct dwarf_reader common_program, program;
};

/* Each reader begins behind its entry's length and id. False if either is damaged or unknown. */
bool cfi_function_parse(struct cfi_function *function, struct dwarf_reader cie,
                        struct dwarf_reader fde);

uintptr_t cfi_read_address(struct dwarf_reader *reader, uint8_t encoding);
