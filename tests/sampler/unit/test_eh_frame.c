/* Holds the reader of .eh_frame to libdw's. Files named as arguments are compared too. */
#include "tests/support/unit.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "common/util/macros.h"
#include "sampler/unwind/eh_frame.h"

/* A function that is never called, with the instructions and operations that few libraries use. */
__asm__(".pushsection .text\n"
        ".balign 4\n"
        "rare_rules:\n"
        ".cfi_startproc\n"
        ".skip 4; .cfi_escape 0x12, 6, 0x7c\n"              /* def_cfa_sf */
        ".skip 100; .cfi_escape 0x13, 0x78\n"               /* def_cfa_offset_sf */
        ".skip 2000; .cfi_escape 0x05, 3, 2, 0x05, 90, 1\n" /* offset_extended */
        ".skip 270000; .cfi_escape 0x11, 5, 0x7e\n"         /* offset_extended_sf */
        ".skip 4; .cfi_escape 0x2f, 2, 3, 0x2e, 16\n"       /* GNU's negative offset, args_size */
        ".skip 4; .cfi_escape 0x0a, 0x06, 3, 0x0a\n"        /* remember_state, restore_extended */
        ".skip 4; .cfi_escape 0x08, 5, 0x07, 2\n"           /* same_value, undefined */
        ".skip 4; .cfi_escape 0x05, 1, 0x80, 0x80, 1\n"     /* too far for a simple rule */
        ".skip 4; .cfi_escape 0x0b\n"
        ".skip 4; .cfi_escape 0x14, 1, 2, 0x15, 2, 0x7f, 0x09, 3, 0\n" /* val_offset, register */
        ".skip 4; .cfi_escape 0x0b\n"
        /* CFA + 0xf0 - -2 + 0x8000 * -3, and (-100 + 300 + register 2 - 8) & -16 */
        ".skip 4; .cfi_escape 0x16, 0, 14, 0x08, 0xf0, 0x22, 0x09, 0xfe, 0x1c, 0x0a, 0, 0x80, "
        "0x0b, 0xfd, 0xff, 0x1e, 0x22\n"
        ".skip 4; .cfi_escape 0x16, 1, 17, 0x13, 0x11, 0x9c, 0x7f, 0x23, 0xac, 2, 0x92, 2, 0x78, "
        "0x22, 0x0d, 0xf0, 0xff, 0xff, 0xff, 0x1a\n"
        ".skip 4\n"
        ".cfi_endproc\n"
        ".popsection");
extern const char rare_rules[] HIDDEN;

/* A file's segments, laid out as the loader would. */
struct image {
    uint8_t *bytes;
    uintptr_t bias;
    uintptr_t start, end;
    uintptr_t code_start, code_end;
    struct eh_frame_extent extent;
};

static char **more_paths;
static struct image loaded; /* last */

/* The kernel's reads would take half a minute under qemu. Only the image is mapped. */
size_t __wrap_safe_read(uintptr_t address, void *bytes, size_t size);
size_t __wrap_safe_read(uintptr_t address, void *bytes, size_t size)
{
    uintptr_t offset = address - loaded.bias;
    if (offset < loaded.start || offset >= loaded.end)
        return 0;
    size = MIN(size, loaded.end - offset);
    memcpy(bytes, (const void *)address, size);
    return size;
}

/* Every register and every word points somewhere into these, so that expressions can follow them.
 */
static uintptr_t words[1 << 14];
static struct stack_memory memory;
static struct registers callee;

static int make_up_a_thread(void **state)
{
    (void)state;
    uint64_t seed = 5;
    memory = (struct stack_memory){(uintptr_t)words, sizeof words, (uint8_t *)words};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = (uintptr_t)&words[unit_random(&seed) % COUNT_OF(words)];
    for (unsigned number = 0; number < arch.register_count; number++)
        registers_set(&callee, number, (uintptr_t)&words[4000 + 33 * number]);
    registers_set(&callee, arch.stack_pointer, (uintptr_t)&words[100]);
    return elf_version(EV_CURRENT) == EV_NONE;
}

static Elf *open_elf(const char *path)
{
    int fd = open(path, O_RDONLY);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    assert_non_null(elf);
    elf_cntl(elf, ELF_C_FDREAD);
    close(fd);
    return elf;
}

static struct image load(Elf *elf)
{
    struct image image = {.start = UINTPTR_MAX};
    size_t count;
    GElf_Phdr segment;
    assert_int_equal(elf_getphdrnum(elf, &count), 0);
    for (size_t i = 0; i < count && gelf_getphdr(elf, (int)i, &segment); i++) {
        if (segment.p_type == PT_GNU_EH_FRAME)
            image.extent = (struct eh_frame_extent){segment.p_vaddr, segment.p_filesz};
        if (segment.p_type != PT_LOAD)
            continue;
        image.start = MIN(image.start, segment.p_vaddr);
        image.end = segment.p_vaddr + segment.p_filesz;
    }
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR) {
            image.code_start = image.code_end ? image.code_start : header.sh_addr;
            image.code_end = header.sh_addr + header.sh_size;
        }
    }
    image.bytes = calloc(image.end - image.start, 1);
    image.bias = (uintptr_t)image.bytes - image.start;
    for (size_t i = 0; i < count && gelf_getphdr(elf, (int)i, &segment); i++) {
        if (segment.p_type == PT_LOAD)
            memcpy(image.bytes + (segment.p_vaddr - image.start),
                   elf_rawfile(elf, NULL) + segment.p_offset, segment.p_filesz);
    }
    loaded = image;
    return image;
}

/* libdw only decodes. False where this needs memory or a register that the thread lacks. */
static bool evaluate(const Dwarf_Op *operations, size_t count, uintptr_t cfa, uintptr_t *value,
                     bool *is_address)
{
    uintptr_t stack[32] = {0}, *top = stack + 1;
    *is_address = true;
    for (const Dwarf_Op *op = operations; op < operations + count; op++) {
        uint8_t atom = op->atom;
        if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31) {
            *++top = atom - DW_OP_lit0;
        } else if (atom >= DW_OP_const1u && atom <= DW_OP_consts) {
            *++top = op->number;
        } else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31) {
            *++top = callee.values[atom - DW_OP_breg0] + op->number;
        } else if (atom == DW_OP_bregx || atom == DW_OP_regx) {
            if (!registers_has(&callee, op->number))
                return false;
            *is_address = atom == DW_OP_bregx;
            *++top = callee.values[op->number] + (*is_address ? op->number2 : 0);
        } else if (atom == DW_OP_call_frame_cfa) {
            *++top = cfa;
        } else if (atom == DW_OP_stack_value) {
            *is_address = false;
        } else if (atom == DW_OP_plus_uconst) {
            *top += op->number;
        } else if (atom == DW_OP_deref) {
            if (!stack_memory_read(&memory, *top, top))
                return false;
        } else {
            uintptr_t right = *top--;
            if (atom == DW_OP_plus || atom == DW_OP_minus)
                *top += atom == DW_OP_plus ? right : -right;
            else if (atom == DW_OP_mul || atom == DW_OP_shl)
                *top *= atom == DW_OP_mul ? right : (uintptr_t)1 << right;
            else if (atom == DW_OP_and)
                *top &= right;
            else if (atom == DW_OP_ge)
                *top = (intptr_t)*top >= (intptr_t)right;
            else if (atom != DW_OP_drop)
                fail_msg("the sampler does not know the operation %#x", atom);
        }
    }
    *value = *top;
    return true;
}

static void compare_general(const struct unwind_rule *rule, Dwarf_Frame *frame)
{
    Dwarf_Op *operations, room[3];
    size_t count;
    uintptr_t cfa, value;
    bool is_address;
    struct registers caller = callee, expected = callee;
    assert_int_equal(dwarf_frame_cfa(frame, &operations, &count), 0);
    bool has_cfa = evaluate(operations, count, 0, &cfa, &is_address);
    assert_int_equal(eh_frame_step(rule->general, &callee, &caller, &memory) == STEP_DONE, has_cfa);
    if (!has_cfa)
        return;
    registers_set(&expected, arch.stack_pointer, cfa);
    for (unsigned number = 0; number < arch.register_count; number++) {
        assert_int_equal(dwarf_frame_register(frame, (int)number, room, &operations, &count), 0);
        if (count && !evaluate(operations, count, cfa, &value, &is_address))
            registers_forget(&expected, number);
        else if (count && is_address)
            stack_memory_restore(&expected, number, value, callee.values[arch.stack_pointer],
                                 &memory);
        else if (count)
            registers_set(&expected, number, value);
    }
    assert_int_equal(caller.known, expected.known);
    assert_memory_equal(caller.values, expected.values, sizeof caller.values);
}

static void compare_simple(const struct unwind_rule *rule, Dwarf_Frame *frame)
{
    Dwarf_Op *operations, room[3];
    size_t count, save_count = 0;
    assert_int_equal(dwarf_frame_cfa(frame, &operations, &count), 0);
    assert_true(count == 1 && operations->atom == DW_OP_bregx && !rule->is_signal_frame);
    assert_int_equal(rule->cfa_register, operations->number);
    assert_int_equal((int64_t)rule->cfa_offset, operations->number2);
    for (unsigned number = 0; number < arch.register_count; number++) {
        assert_int_equal(dwarf_frame_register(frame, (int)number, room, &operations, &count), 0);
        if (count == 0 ||
            (number == arch.stack_pointer && count == 2 && operations[1].atom == DW_OP_stack_value))
            continue;
        assert_int_equal(operations->atom, DW_OP_call_frame_cfa);
        assert_true(count == 1 || (count == 2 && operations[1].atom == DW_OP_plus_uconst));
        assert_in_range(save_count + 1, 1, rule->save_count);
        assert_int_equal(rule->saves[save_count].number, number);
        assert_int_equal((int64_t)rule->saves[save_count++].offset,
                         count == 2 ? operations[1].number : 0);
    }
    assert_int_equal(rule->save_count, save_count);
}

/* Returns whether the rule is a general one. */
static bool compare_rule(struct unwind_rule rule, Dwarf_Frame *frame)
{
    bool is_signal_frame;
    int return_column = dwarf_frame_info(frame, NULL, NULL, &is_signal_frame);
    assert_int_equal(rule.found, (unsigned)return_column < arch.register_count);
    if (!rule.found)
        return false;
    Dwarf_Op *operations, room[3];
    size_t count;
    dwarf_frame_register(frame, return_column, room, &operations, &count);
    /* aarch64's rawmemchr keeps its return address in x15, which to libdw is undefined. */
    if (arch.link_register == NO_REGISTER || (unsigned)return_column == arch.link_register)
        assert_int_equal(rule.is_root, count == 0 && operations);
    assert_int_equal(rule.return_column, return_column);
    assert_int_equal(rule.is_signal_frame, is_signal_frame);

    /* libdw has no CFA for a register that follows an expression, as in libgcrypt. */
    bool is_general = rule.general, has_cfa = dwarf_frame_cfa(frame, &operations, &count) == 0;
    if (has_cfa && is_general)
        compare_general(&rule, frame);
    else if (has_cfa)
        compare_simple(&rule, frame);
    free(rule.general);
    return is_general;
}

/* Compares both ends of every row of every function. Returns the number of rows. */
static size_t compare_file(Elf *elf, const char *name)
{
    struct image image = load(elf);
    struct eh_frame *table = eh_frame_open(&image.extent, image.bias);
    Dwarf_CFI *cfi = dwarf_getcfi_elf(elf);
    assert_true(table && cfi);
    size_t row_count = 0, general_count = 0;
    for (Dwarf_Addr offset = image.code_start, end; offset < image.code_end; offset = end) {
        Dwarf_Frame *frame;
        if (dwarf_cfi_addrframe(cfi, offset, &frame) != 0) {
            assert_false(eh_frame_rule(table, offset, image.bias).found);
            end = offset + 1;
            continue;
        }
        dwarf_frame_info(frame, NULL, &end, NULL);
        general_count += compare_rule(eh_frame_rule(table, offset, image.bias), frame);
        if (end - 1 > offset)
            compare_rule(eh_frame_rule(table, end - 1, image.bias), frame);
        row_count++;
        free(frame);
    }
    print_message("%s: %zu rows, %zu general\n", name, row_count, general_count);
    dwarf_cfi_end(cfi);
    eh_frame_close(table);
    free(image.bytes);
    elf_end(elf);
    return row_count;
}

static void the_rules_of_libraries_are_those_of_libdw(void **state)
{
    (void)state;
    const char *names[] = {"libc.so.6", "libstdc++.so.6"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct link_map *map;
        void *library = dlopen(names[i], RTLD_LAZY);
        assert_non_null(library);
        assert_int_equal(dlinfo(library, RTLD_DI_LINKMAP, &map), 0);
        assert_true(compare_file(open_elf(map->l_name), names[i]) > 10000);
    }
    for (char **path = more_paths; *path; path++)
        compare_file(open_elf(*path), *path);
}

static void so_are_those_of_a_program_at_a_fixed_address_with_rare_instructions(void **state)
{
    (void)state;
    Elf *elf = open_elf(program_invocation_name);
    struct image image = load(elf);
    free(image.bytes);
    assert_in_range((uintptr_t)rare_rules, image.code_start, image.code_end);
    assert_true(compare_file(elf, "this program") > 50);
}

static void so_are_those_of_the_vdso(void **state)
{
    (void)state;
    static char copy[1 << 16];
    const ElfW(Ehdr) *vdso = (const void *)getauxval(AT_SYSINFO_EHDR);
    size_t size = vdso ? vdso->e_shoff + vdso->e_shnum * sizeof(ElfW(Shdr)) : 0;
    assert_true(size <= sizeof copy);
    Elf *elf = vdso ? elf_memory(memcpy(copy, vdso, size), size) : NULL;
    struct image image = elf ? load(elf) : (struct image){0};
    free(image.bytes);
    if (image.extent.index_size) {
        assert_true(compare_file(elf, "the vDSO") > 0);
        return;
    }
    elf_end(elf);
    skip(); /* as on aarch64 */
}

static void damaged_tables_give_no_rule_or_one_that_can_be_applied(void **state)
{
    (void)state;
    Elf *elf = open_elf(program_invocation_name);
    struct image image = load(elf);
    elf_end(elf);

    /* .eh_frame follows its index, which is also an array of the places worth asking about. */
    uint8_t *index = image.bytes + (image.extent.index_offset - image.start);
    size_t size = MIN(image.end - image.extent.index_offset, 6 * image.extent.index_size);
    static int32_t sound[1 << 14];
    assert_in_range(size, 100, sizeof sound);
    memcpy(sound, index, size);
    size_t function_count = (size_t)sound[2], found_count = 0, lost_count = 0;
    uint64_t seed = 3;
    for (int round = 0; size && round < 400; round++) {
        memcpy(index, sound, size);
        for (int i = 0; i < 1 << round % 8; i++)
            index[unit_random(&seed) % size] = (uint8_t)unit_random(&seed);
        struct eh_frame *table = eh_frame_open(&image.extent, image.bias);
        for (int i = 0; table && i < 50; i++) {
            uintptr_t start = image.extent.index_offset +
                              (uintptr_t)sound[3 + 2 * (unit_random(&seed) % function_count)];
            struct unwind_rule rule = eh_frame_rule(table, start + (uintptr_t)i % 4, image.bias);
            struct registers caller = callee;
            if (rule.general)
                eh_frame_step(rule.general, &callee, &caller, &memory);
            free(rule.general);
            assert_true(rule.return_column < arch.register_count);
            assert_true(rule.cfa_register < REGISTER_LIMIT);
            found_count += rule.found;
            lost_count += !rule.found;
        }
        if (table)
            eh_frame_close(table);
    }
    assert_true(found_count > 1000 && lost_count > 1000);
    free(image.bytes);
}

int main(int count, char **arguments)
{
    (void)count;
    more_paths = arguments + 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rules_of_libraries_are_those_of_libdw),
        cmocka_unit_test(so_are_those_of_a_program_at_a_fixed_address_with_rare_instructions),
        cmocka_unit_test(so_are_those_of_the_vdso),
        cmocka_unit_test(damaged_tables_give_no_rule_or_one_that_can_be_applied),
    };
    return cmocka_run_group_tests(tests, make_up_a_thread, NULL);
}
