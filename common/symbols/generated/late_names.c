#include "common/symbols/generated/late_names.h"

struct late_name_record late_name_of(const struct code_blocks *blocks,
                                     const struct code_block *block, uint64_t origin_ns)
{
    uint64_t latest_ns = subtract_or_zero(block->time.latest_ns, origin_ns);
    uint64_t earliest_ns = subtract_or_zero(block->time.earliest_ns, origin_ns);
    return (struct late_name_record){block->start, block->size, MIN(earliest_ns, latest_ns),
                                     latest_ns, code_block_name(blocks, block)};
}

void late_names_add(struct code_blocks *blocks, const struct record *record)
{
    struct late_name_record late;
    if (!code_blocks_are_full(blocks) && record_decode(record, late_name_record_code, &late))
        code_blocks_add(blocks, late.start, late.size, late.name,
                        (struct code_time){late.earliest_ns, late.latest_ns});
}
