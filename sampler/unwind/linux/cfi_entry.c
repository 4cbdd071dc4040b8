/* Follows "Exception Frames" in the Linux Standard Base. */
#include "sampler/unwind/linux/cfi_entry.h"

#include <dwarf.h>
#include <string.h>

enum {
    FORMAT_MASK = 0x0f,
    BASE_MASK = 0x70,
};

static uint64_t read_number(struct dwarf_reader *reader, uint8_t encoding)
{
    switch (encoding & FORMAT_MASK) {
    case DW_EH_PE_absptr:
        return dwarf_read_unsigned(reader, sizeof(uintptr_t));
    case DW_EH_PE_uleb128:
        return dwarf_read_uleb(reader);
    case DW_EH_PE_sleb128:
        return dwarf_read_sleb(reader);
    case DW_EH_PE_udata2:
        return dwarf_read_unsigned(reader, 2);
    case DW_EH_PE_sdata2:
        return dwarf_read_signed(reader, 2);
    case DW_EH_PE_udata4:
        return dwarf_read_unsigned(reader, 4);
    case DW_EH_PE_sdata4:
        return dwarf_read_signed(reader, 4);
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
        return dwarf_read_unsigned(reader, 8);
    default:
        dwarf_reader_fail(reader);
        return 0;
    }
}

/* Only distances between addresses are used, so a base that they share can be left out. */
uintptr_t cfi_read_address(struct dwarf_reader *reader, uint8_t encoding)
{
    if ((encoding & BASE_MASK) >= DW_EH_PE_aligned)
        dwarf_reader_fail(reader);
    uintptr_t base = (encoding & BASE_MASK) == DW_EH_PE_pcrel ? (uintptr_t)reader->next : 0;
    return base + (uintptr_t)read_number(reader, encoding);
}

static bool parse_augmentation(struct cfi_function *function, const char *letters,
                               struct dwarf_reader data)
{
    for (; *letters; letters++) {
        switch (*letters) {
        case 'R':
            function->address_encoding = (uint8_t)dwarf_read_unsigned(&data, 1);
            break;
        case 'S':
            function->is_signal_frame = true;
            break;
        case 'P': /* this and the next are for exceptions */
            cfi_read_address(&data, (uint8_t)dwarf_read_unsigned(&data, 1));
            break;
        case 'L':
            dwarf_read_bytes(&data, 1);
            break;
        case 'B': /* aarch64: the key that signs return addresses, and a tagged stack */
        case 'G':
            break;
        default:
            return false;
        }
    }
    return !data.has_failed;
}

static struct dwarf_reader read_augmentation_data(struct dwarf_reader *entry)
{
    return dwarf_read_bytes(entry, dwarf_read_uleb(entry));
}

bool cfi_function_parse(struct cfi_function *function, struct dwarf_reader cie,
                        struct dwarf_reader fde)
{
    *function = (struct cfi_function){.address_encoding = DW_EH_PE_absptr};
    uint64_t version = dwarf_read_unsigned(&cie, 1);
    if (version != 1 && version != 3 && version != 4)
        return false;
    const char *letters = (const char *)cie.next;
    dwarf_read_bytes(&cie, strnlen(letters, cie.left) + 1);
    if (version == 4)
        dwarf_read_bytes(&cie, 2); /* the sizes of an address and of a segment selector */
    function->code_factor = dwarf_read_uleb(&cie);
    function->data_factor = dwarf_read_sleb(&cie);
    function->return_column = version == 1 ? dwarf_read_unsigned(&cie, 1) : dwarf_read_uleb(&cie);
    if (cie.has_failed)
        return false;
    if (*letters && (*letters != 'z' ||
                     !parse_augmentation(function, letters + 1, read_augmentation_data(&cie))))
        return false;

    function->start = cfi_read_address(&fde, function->address_encoding);
    function->size = (uintptr_t)read_number(&fde, function->address_encoding);
    if (*letters)
        read_augmentation_data(&fde);
    function->common_program = cie;
    function->program = fde;
    return !fde.has_failed;
}
