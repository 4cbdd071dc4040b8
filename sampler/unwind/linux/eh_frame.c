#include "sampler/unwind/eh_frame.h"

#include <dwarf.h>
#include <stdlib.h>

#include "common/os/memory.h"
#include "common/util/array.h"
#include "sampler/unwind/linux/cfi_row.h"

enum {
    MAX_INDEX_SIZE = 1 << 27,
    MAX_ENTRY_SIZE = 1 << 20,
    USUAL_ENTRY_SIZE = 256, /* is read at once, before the length is known */
};

/* The only form of .eh_frame_hdr that linkers write. Distances count from its start. */
struct index_header {
    uint8_t version, pointer_encoding, count_encoding, entry_encoding;
    int32_t frames_distance; /* from this field */
    uint32_t entry_count;
};

struct index_entry {
    int32_t function_distance;
    int32_t description_distance;
};

/* How an FDE and a CIE begin. */
struct entry_header {
    uint32_t length;       /* of what follows this field */
    uint32_t cie_distance; /* back from this field; 0 in a CIE */
};

typedef ARRAY(uint8_t) entry_buffer;

struct eh_frame {
    uintptr_t index_offset;
    struct index_entry *entries;
    size_t entry_count;
    entry_buffer fde, cie;
};

static bool read_index(struct eh_frame *table, const struct eh_frame_extent *extent, uintptr_t bias)
{
    struct index_header header;
    uintptr_t address = extent->index_offset + bias;
    if (extent->index_size < sizeof header || extent->index_size > MAX_INDEX_SIZE ||
        !safe_read_all(address, &header, sizeof header))
        return false;
    if (header.version != 1 || header.pointer_encoding != (DW_EH_PE_pcrel | DW_EH_PE_sdata4) ||
        header.count_encoding != DW_EH_PE_udata4 ||
        header.entry_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4) ||
        header.entry_count > (extent->index_size - sizeof header) / sizeof *table->entries)
        return false;

    size_t size = header.entry_count * sizeof *table->entries;
    table->index_offset = extent->index_offset;
    table->entry_count = header.entry_count;
    table->entries = os_memory_reserve(size);
    return table->entries && safe_read_all(address + sizeof header, table->entries, size);
}

struct eh_frame *eh_frame_open(const struct eh_frame_extent *extent, uintptr_t bias)
{
    struct eh_frame *table = calloc(1, sizeof *table);
    if (!table || read_index(table, extent, bias))
        return table;
    eh_frame_close(table);
    return NULL;
}

void eh_frame_close(struct eh_frame *table)
{
    os_memory_release(table->entries, table->entry_count * sizeof *table->entries);
    ARRAY_FINISH(&table->fde);
    ARRAY_FINISH(&table->cie);
    free(table);
}

static uintptr_t function_at(const struct eh_frame *table, size_t index)
{
    return table->index_offset + (uintptr_t)table->entries[index].function_distance;
}

static size_t count_functions_up_to(const struct eh_frame *table, uintptr_t offset)
{
    size_t low = 0, high = table->entry_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (function_at(table, middle) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t eh_frame_function_size(const struct eh_frame *table, uintptr_t offset)
{
    size_t count = count_functions_up_to(table, offset);
    if (count == 0 || function_at(table, count - 1) != offset)
        return 0;
    return count < table->entry_count ? function_at(table, count) - offset : SIZE_MAX;
}

/* Copies an FDE or a CIE. `body` is what follows its header. */
static bool copy_entry(entry_buffer *buffer, uintptr_t address, struct entry_header *header,
                       struct dwarf_reader *body)
{
    if (!ARRAY_RESERVE(buffer, USUAL_ENTRY_SIZE))
        return false;
    size_t copied = safe_read(address, buffer->items, USUAL_ENTRY_SIZE);
    if (copied < sizeof *header)
        return false;
    memcpy(header, buffer->items, sizeof *header);
    if (header->length < sizeof header->cie_distance || header->length > MAX_ENTRY_SIZE)
        return false;

    size_t size = sizeof header->length + header->length;
    if (size > copied &&
        !(ARRAY_RESERVE(buffer, size) && safe_read_all(address, buffer->items, size)))
        return false;
    *body = (struct dwarf_reader){buffer->items + sizeof *header, size - sizeof *header};
    return true;
}

/* The function's programs hold until the next call. */
static bool read_function(struct eh_frame *table, size_t index, uintptr_t bias,
                          struct cfi_function *function)
{
    uintptr_t address =
        table->index_offset + (uintptr_t)table->entries[index].description_distance + bias;
    struct entry_header header;
    struct dwarf_reader fde, cie;
    if (!copy_entry(&table->fde, address, &header, &fde) || header.cie_distance == 0)
        return false;
    address += sizeof header.length - (uintptr_t)header.cie_distance;
    return copy_entry(&table->cie, address, &header, &cie) && header.cie_distance == 0 &&
           cfi_function_parse(function, cie, fde);
}

/* Returns whether the rule's own fields say it all. */
static bool simplify(struct unwind_rule *rule, const struct cfi_row *row)
{
    if (rule->is_signal_frame || row->cfa.kind != CFI_IS_REGISTER ||
        row->cfa.number == NO_REGISTER || row->cfa.offset != (int32_t)row->cfa.offset)
        return false;
    rule->cfa_register = row->cfa.number;
    rule->cfa_offset = (int32_t)row->cfa.offset;

    for (unsigned number = 0; number < arch.register_count; number++) {
        const struct cfi_rule *saved = &row->registers[number];
        bool is_cfa = saved->kind == CFI_IS_OFFSET && saved->offset == 0;
        if (saved->kind == CFI_UNCHANGED || saved->kind == CFI_UNDEFINED ||
            (number == arch.stack_pointer && is_cfa))
            continue;
        if (saved->kind != CFI_AT_OFFSET || !unwind_rule_add_save(rule, number, saved->offset))
            return false;
    }
    return true;
}

struct unwind_rule eh_frame_rule(struct eh_frame *table, uintptr_t offset, uintptr_t bias)
{
    struct unwind_rule rule = {0};
    struct cfi_function function;
    struct cfi_row row;
    size_t count = count_functions_up_to(table, offset);
    if (count == 0 || !read_function(table, count - 1, bias, &function) ||
        function.return_column >= arch.register_count ||
        !cfi_row_find(&row, &function, offset - function_at(table, count - 1)))
        return rule;

    rule.function_offset = function_at(table, count - 1);
    rule.return_column = (uint8_t)function.return_column;
    rule.is_signal_frame = function.is_signal_frame;
    rule.is_root = row.registers[rule.return_column].kind == CFI_UNDEFINED;
    bool is_simple = simplify(&rule, &row);
    if (!is_simple)
        rule.general = cfi_row_copy(&row);
    rule.found = is_simple || rule.general;
    return rule;
}
