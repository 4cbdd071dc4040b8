/* Runs a function's CFA program as far as one address, to learn where its caller's registers are.
 */
#pragma once

#include "sampler/unwind/arch.h"
#include "sampler/unwind/linux/cfi_entry.h"

enum cfi_kind {
    CFI_UNCHANGED,
    CFI_UNDEFINED,
    CFI_AT_OFFSET, /* from the CFA */
    CFI_IS_OFFSET,
    CFI_IS_REGISTER, /* plus the offset */
    CFI_AT_EXPRESSION,
    CFI_IS_EXPRESSION,
};

struct cfi_rule {
    uint8_t kind;
    uint8_t number; /* of a register; NO_REGISTER for one that is not tracked */
    uint8_t expression_size;
    intptr_t offset;
    const uint8_t *expression;
};

struct cfi_row {
    struct cfi_rule cfa; /* CFI_IS_REGISTER or CFI_IS_EXPRESSION */
    struct cfi_rule registers[REGISTER_LIMIT];
};

/*
 * False if `distance` from the function's start is beyond its end, or its program is damaged.
 * The row's expressions point into that program.
 */
bool cfi_row_find(struct cfi_row *row, const struct cfi_function *function, uintptr_t distance);

/* One block from malloc, with expressions of its own; or NULL. */
struct cfi_row *cfi_row_copy(const struct cfi_row *row);
