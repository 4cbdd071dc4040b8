#include "sampler/unwind/eh_frame.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <link.h>
#include <stdlib.h>

#include "common/os/memory.h"
#include "sampler/unwind/linux/kernel_abi.h"

enum {
    MAX_SEGMENT_SIZE = 1 << 30,
    IMAGE_HEADER_SIZE = 256,
};

struct eh_frame {
    struct eh_frame_extent extent;
    uint8_t *image; /* a sparse ELF file of our own making, for libdw */
    size_t image_size;
    Elf *elf;
    Dwarf_CFI *cfi;
    const uint8_t *entries;
    size_t entry_count;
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

static uint8_t *image_at(const struct eh_frame *table, uintptr_t offset)
{
    return table->image + IMAGE_HEADER_SIZE + (offset - table->extent.segment_start);
}

static bool copy_in(struct eh_frame *table, uintptr_t offset, size_t size, uintptr_t bias)
{
    const struct eh_frame_extent *extent = &table->extent;
    return offset >= extent->segment_start && offset <= extent->segment_end &&
           size <= extent->segment_end - offset &&
           safe_read_all(offset + bias, image_at(table, offset), size);
}

static void write_elf_header(struct eh_frame *table)
{
    struct {
        ElfW(Ehdr) file;
        ElfW(Phdr) index;
    } header = {
        .file = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3,
                             sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32, ELFDATA2LSB,
                             EV_CURRENT},
                 .e_type = ET_DYN,
                 .e_machine = kernel_abi.elf_machine,
                 .e_version = EV_CURRENT,
                 .e_ehsize = sizeof header.file,
                 .e_phoff = sizeof header.file,
                 .e_phentsize = sizeof header.index,
                 .e_phnum = 1},
        .index = {.p_type = PT_GNU_EH_FRAME,
                  .p_offset = (size_t)(image_at(table, table->extent.index_offset) - table->image),
                  .p_vaddr = table->extent.index_offset,
                  .p_filesz = table->extent.index_size},
    };
    memcpy(table->image, &header, sizeof header);
}

static bool read_index(struct eh_frame *table, uintptr_t bias)
{
    struct index_header header;
    const struct eh_frame_extent *extent = &table->extent;
    if (!table->image || !copy_in(table, extent->index_offset, extent->index_size, bias))
        return false;
    memcpy(&header, image_at(table, extent->index_offset), sizeof header);
    if (header.version != 1 || header.pointer_encoding != (DW_EH_PE_pcrel | DW_EH_PE_sdata4) ||
        header.count_encoding != DW_EH_PE_udata4 ||
        header.entry_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4) ||
        header.entry_count > (extent->index_size - sizeof header) / sizeof(struct index_entry))
        return false;
    table->entries = image_at(table, extent->index_offset) + sizeof header;
    table->entry_count = header.entry_count;

    write_elf_header(table);
    elf_version(EV_CURRENT);
    table->elf = elf_memory((char *)table->image, table->image_size);
    table->cfi = table->elf ? dwarf_getcfi_elf(table->elf) : NULL;
    return table->cfi != NULL;
}

struct eh_frame *eh_frame_open(const struct eh_frame_extent *extent, uintptr_t bias)
{
    size_t segment_size = extent->segment_end - extent->segment_start;
    if (extent->index_size < sizeof(struct index_header) || segment_size > MAX_SEGMENT_SIZE)
        return NULL;
    struct eh_frame *table = malloc(sizeof *table);
    if (!table)
        return NULL;
    *table = (struct eh_frame){*extent, .image_size = IMAGE_HEADER_SIZE + segment_size};
    table->image = os_memory_reserve(table->image_size);
    if (read_index(table, bias))
        return table;
    eh_frame_close(table);
    return NULL;
}

void eh_frame_close(struct eh_frame *table)
{
    if (table->cfi)
        dwarf_cfi_end(table->cfi);
    elf_end(table->elf);
    os_memory_release(table->image, table->image_size);
    free(table);
}

static struct index_entry entry_at(const struct eh_frame *table, size_t index)
{
    struct index_entry entry;
    memcpy(&entry, table->entries + index * sizeof entry, sizeof entry);
    return entry;
}

static uintptr_t function_at(const struct eh_frame *table, size_t index)
{
    return table->extent.index_offset + (uintptr_t)entry_at(table, index).function_distance;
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

/* Copies an FDE or a CIE, each of which starts with its length and the distance to its CIE. */
static bool copy_in_entry(struct eh_frame *table, uintptr_t offset, uintptr_t bias,
                          uintptr_t *cie_offset)
{
    uint32_t start[2];
    if (!safe_read_all(offset + bias, start, sizeof start))
        return false;
    *cie_offset = offset + sizeof start[0] - start[1];
    return copy_in(table, offset, sizeof start[0] + (size_t)start[0], bias);
}

/* False unless the register is saved at a plain offset from the CFA. */
static bool add_save(struct unwind_rule *rule, unsigned number, const Dwarf_Op *operations,
                     size_t count)
{
    if (count > 2 || operations[0].atom != DW_OP_call_frame_cfa ||
        (count == 2 && operations[1].atom != DW_OP_plus_uconst))
        return false;
    return unwind_rule_add_save(rule, number, count == 2 ? (int64_t)operations[1].number : 0);
}

/* Returns whether the rule's own fields say it all. */
static bool simplify(struct unwind_rule *rule, Dwarf_Frame *frame)
{
    Dwarf_Op *operations;
    size_t count;
    bool simple = dwarf_frame_cfa(frame, &operations, &count) == 0 && count == 1 &&
                  operations[0].atom == DW_OP_bregx && operations[0].number < REGISTER_LIMIT &&
                  !rule->is_signal_frame;
    if (simple) {
        rule->cfa_register = (uint8_t)operations[0].number;
        rule->cfa_offset = (int32_t)operations[0].number2;
    }

    for (unsigned number = 0; number < arch.register_count; number++) {
        Dwarf_Op room[3];
        if (dwarf_frame_register(frame, (int)number, room, &operations, &count) != 0)
            return false;
        if (count == 0) {
            rule->is_root |= number == rule->return_column && operations != NULL;
            continue;
        }
        bool is_cfa = count == 2 && operations[0].atom == DW_OP_call_frame_cfa &&
                      operations[1].atom == DW_OP_stack_value;
        if (number != arch.stack_pointer || !is_cfa)
            simple = simple && add_save(rule, number, operations, count);
    }
    return simple;
}

struct unwind_rule eh_frame_rule(struct eh_frame *table, uintptr_t offset, uintptr_t bias)
{
    struct unwind_rule rule = {0};
    size_t count = count_functions_up_to(table, offset);
    if (count == 0)
        return rule;

    uintptr_t cie, unused;
    uintptr_t fde =
        table->extent.index_offset + (uintptr_t)entry_at(table, count - 1).description_distance;
    Dwarf_Frame *frame;
    if (!copy_in_entry(table, fde, bias, &cie) || !copy_in_entry(table, cie, bias, &unused) ||
        dwarf_cfi_addrframe(table->cfi, offset, &frame) != 0)
        return rule;

    int return_column = dwarf_frame_info(frame, NULL, NULL, &rule.is_signal_frame);
    rule.found = return_column >= 0 && (unsigned)return_column < arch.register_count;
    rule.return_column = (uint8_t)return_column;
    rule.function_offset = function_at(table, count - 1);
    if (rule.found && !simplify(&rule, frame))
        rule.general = frame;
    else
        free(frame);
    return rule;
}
