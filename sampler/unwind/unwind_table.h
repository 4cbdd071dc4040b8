/*
 * One module's unwind rules, from its .eh_frame or its Windows table, with a cache. Offsets are
 * addresses before relocation, and `bias` is what the loader added. One thread only.
 */
#pragma once

#include "common/util/array.h"
#include "common/util/map.h"
#include "sampler/unwind/eh_frame.h"

/* Start from all zero, with one of the first two members set. It opens itself when it is asked. */
struct unwind_table {
    bool is_pe;
    struct eh_frame_extent extent;
    bool is_open;
    struct eh_frame *eh_frame; /* or NULL */
    ARRAY(struct unwind_rule) rules;
    struct map rules_by_offset;
};

/* Gives its memory back. It can still be asked. */
void unwind_table_close(struct unwind_table *table);

/* NULL if there is none. The pointer holds until the next call. */
const struct unwind_rule *unwind_table_find(struct unwind_table *table, uintptr_t offset,
                                            uintptr_t bias);

/* As eh_frame_function_size. */
size_t unwind_table_function_size(struct unwind_table *table, uintptr_t offset, uintptr_t bias);
