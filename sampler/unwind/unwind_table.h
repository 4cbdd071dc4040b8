/*
 * One module's .eh_frame, with a cache of the rules that it gave. Entries are copied from the
 * loaded image as they are needed, so the file may be gone and the module may be unloaded at any
 * time. Offsets are addresses before relocation. All zero is a closed table. One thread only.
 */
#pragma once

#include <elfutils/libdw.h>

#include "common/util/array.h"
#include "common/util/map.h"
#include "sampler/unwind/arch.h"

enum {
    RULE_MAX_SAVES = 12
};

/* Where the table lies in its module. */
struct unwind_table_extent {
    uintptr_t index_offset; /* of .eh_frame_hdr */
    size_t index_size;
    uintptr_t segment_start, segment_end;
    bool is_pe; /* a Windows image, whose rules come from pe_image.h instead */
};

/* How to find the caller of the code at one address. */
struct unwind_rule {
    uintptr_t function_offset;
    Dwarf_Frame *general; /* set if the fields below cannot express the rule */
    bool found;
    bool is_root;
    bool is_signal_frame;
    uint8_t return_column;
    uint8_t cfa_register;
    uint8_t save_count;
    int32_t cfa_offset;
    struct {
        int16_t offset; /* from the CFA */
        uint8_t number;
    } saves[RULE_MAX_SAVES];
};

struct unwind_table {
    bool opened;
    struct unwind_table_extent extent;
    uint8_t *image; /* a sparse ELF file of our own making, for libdw */
    size_t image_size;
    Elf *elf;
    Dwarf_CFI *cfi;
    const uint8_t *entries;
    size_t entry_count;
    ARRAY(struct unwind_rule) rules;
    struct map rules_by_offset;
};

/* `bias` is what the loader added to the module's addresses. A table that fails has no rules. */
void unwind_table_open(struct unwind_table *table, const struct unwind_table_extent *extent,
                       uintptr_t bias);
void unwind_table_close(struct unwind_table *table);

/* NULL if there is none. The pointer holds until the next call. */
const struct unwind_rule *unwind_table_find(struct unwind_table *table, uintptr_t offset,
                                            uintptr_t bias);

/* If a function starts exactly here, the distance to the next one; else 0. */
size_t unwind_table_function_size(const struct unwind_table *table, uintptr_t offset);
