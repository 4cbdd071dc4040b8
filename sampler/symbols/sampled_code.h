/*
 * Where and when generated code was sampled, to tell which of the names that come later belong in
 * the capture. To stay small it takes in more than was sampled, and never less.
 */
#pragma once

#include "common/symbols/generated/code_blocks.h"

struct code_use {
    bool is_sampled;
    bool lacks_name; /* in some sample */
    uint64_t last_ns;
};

/* All zero is empty. */
struct sampled_code {
    struct map uses;     /* by the piece of memory */
    unsigned extra_bits; /* by which its pieces have grown */
};

void sampled_code_add(struct sampled_code *code, uint64_t address, uint64_t time_ns,
                      bool lacks_name);
struct code_use sampled_code_find(const struct sampled_code *code, const struct code_block *block);
void sampled_code_finish(struct sampled_code *code);
