/* Finds the functions that were inlined at an address, and their lines, in one file's DWARF. */
#pragma once

#include <elfutils/libdw.h>

#include "common/symbols/debug_symbols.h"
#include "common/util/string_set.h"

struct die_range {
    uint64_t start, end;
    Dwarf_Die die;
};

struct die_ranges {
    ARRAY(struct die_range) ranges;
};

/* Start from all zero, with `dwarf` set. It must outlive the index. */
struct inline_index {
    Dwarf *dwarf;
    bool has_units;
    struct die_ranges units;
    ARRAY(struct die_ranges) functions; /* of the units that were asked about */
    struct map functions_by_unit;
    struct string_set names;
};

void inline_index_finish(struct inline_index *index);

/* Gives their symbols, outermost first. They live as long as the index. */
size_t inline_index_find(struct inline_index *index, uint64_t address, const char **symbols,
                         size_t capacity);

/* The line of the function at an address, or at a `depth` above 0, of one of those inlined there.
 */
struct source_line inline_index_line(struct inline_index *index, uint64_t address, size_t depth);
