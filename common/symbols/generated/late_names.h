/* Turns blocks of generated code into records of late names, and back. */
#pragma once

#include "common/capture/reader.h"
#include "common/capture/records_code.h"
#include "common/symbols/generated/code_blocks.h"

/* `origin_ns` is the capture's time 0 on the block's clock. The record points into `blocks`. */
struct late_name_record late_name_of(const struct code_blocks *blocks,
                                     const struct code_block *block, uint64_t origin_ns);

/* Each record that can be decoded becomes one block, until `blocks` is full. */
void late_names_add(struct code_blocks *blocks, const struct record *record);
