/* CFA programs that libdw cannot judge: those that it refuses, and damaged ones. */
#include "tests/support/unit.h"

#include <dwarf.h>
#include <stdlib.h>

#include "common/util/macros.h"
#include "sampler/unwind/eh_frame.h"
#include "sampler/unwind/linux/cfi_row.h"

#define BYTES(...) \
    ((struct dwarf_reader){(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})})

/* Version 1, factors of 1 and -4, two-byte addresses, and a CFA of register 4 plus 8. */
#define PLAIN_CIE BYTES(1, 'z', 'R', 0, 1, 0x7c, 8, 1, DW_EH_PE_udata2, DW_CFA_def_cfa, 4, 8)

/* For 100 bytes from 0x1000. */
#define FDE(...) BYTES(0, 0x10, 100, 0, 0, __VA_ARGS__)

static struct cfi_row row;

static bool find(struct dwarf_reader cie, struct dwarf_reader fde, uintptr_t distance)
{
    struct cfi_function function;
    return cfi_function_parse(&function, cie, fde) && cfi_row_find(&row, &function, distance);
}

static void a_register_after_an_expression_has_the_earlier_offset(void **state)
{
    (void)state;
    assert_true(find(PLAIN_CIE,
                     FDE(DW_CFA_def_cfa_expression, 1, DW_OP_lit0, DW_CFA_def_cfa_register, 5), 0));
    assert_true(row.cfa.kind == CFI_IS_REGISTER && row.cfa.number == 5 && row.cfa.offset == 8);
}

static void a_location_may_be_given_as_an_address(void **state)
{
    (void)state;
    struct dwarf_reader fde = FDE(DW_CFA_set_loc, 20, 0x10, DW_CFA_def_cfa_offset, 64);
    assert_true(find(PLAIN_CIE, fde, 19) && row.cfa.offset == 8);
    assert_true(find(PLAIN_CIE, fde, 20) && row.cfa.offset == 64);
    assert_false(find(PLAIN_CIE, fde, 100));

    /* Each of these counts from its own place, and the second stands 6 bytes further on. */
    struct dwarf_reader cie = BYTES(4, 'z', 'R', 0, 8, 0, 1, 0x7c, 8, 1,
                                    DW_EH_PE_pcrel | DW_EH_PE_sdata2, DW_CFA_def_cfa, 4, 8);
    assert_true(find(cie, fde, 25) && row.cfa.offset == 8);
    assert_true(find(cie, fde, 26) && row.cfa.offset == 64);
}

static void what_is_cut_short_or_unknown_is_refused(void **state)
{
    (void)state;
    const struct dwarf_reader fdes[] = {
        BYTES(0, 0x10, 100),
        BYTES(0, 0x10, 100, 0, 9, 0),
        FDE(DW_CFA_def_cfa, 4),
        FDE(DW_CFA_def_cfa_offset, 0x80),
        FDE(DW_CFA_def_cfa_offset, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 0),
        FDE(DW_CFA_expression, 3, 2, DW_OP_lit0),
        FDE(DW_CFA_restore_state),
        FDE(10, 10, 10, 10, 10, 10, 10, 10, DW_CFA_remember_state),
        FDE(0x3f, 0),
    };
    const struct dwarf_reader cies[] = {
        BYTES(1, 'z', 'R'),
        BYTES(2, 'z', 'R', 0, 1, 0x7c, 8, 1, DW_EH_PE_udata2, DW_CFA_def_cfa, 4, 8),
        BYTES(1, 'z', 'R', '?', 0, 1, 0x7c, 8, 1, DW_EH_PE_udata2, DW_CFA_def_cfa, 4, 8),
        BYTES(1, 'z', 'R', 'P', 0, 1, 0x7c, 8, 1, DW_EH_PE_udata2, DW_CFA_def_cfa, 4, 8),
        BYTES(1, 'z', 'R', 0, 1, 0x7c, 8, 1, DW_EH_PE_udata2),
    };
    assert_true(find(PLAIN_CIE, FDE(DW_CFA_nop), 0));
    for (size_t i = 0; i < COUNT_OF(fdes); i++)
        assert_false(find(PLAIN_CIE, fdes[i], 0));
    for (size_t i = 0; i < COUNT_OF(cies); i++)
        assert_false(find(cies[i], FDE(DW_CFA_nop), 0));
}

/* In a block of just its size, so that ASan sees a read of one byte too many. */
static struct dwarf_reader damage(struct dwarf_reader sound, uint64_t *seed)
{
    size_t size = unit_random(seed) % 4 ? sound.left : 1 + unit_random(seed) % sound.left;
    uint8_t *bytes = memcpy(malloc(size), sound.next, size);
    for (uint64_t left = unit_random(seed) % 4; left > 0; left--)
        bytes[unit_random(seed) % size] = (uint8_t)unit_random(seed) >> unit_random(seed) % 3;
    return (struct dwarf_reader){bytes, size};
}

static void damaged_programs_and_expressions_end_without_a_fault(void **state)
{
    (void)state;
    struct dwarf_reader sound_cie = BYTES(1, 'z', 'P', 'L', 'R', 0, 1, 0x7c, 8, 5, DW_EH_PE_udata2,
                                          0, 0, 0, DW_EH_PE_udata2, DW_CFA_def_cfa, 4, 8);
    struct dwarf_reader sound_fde = FDE(
        DW_CFA_remember_state, DW_CFA_offset + 3, 2, DW_CFA_advance_loc1, 3, DW_CFA_restore_state,
        DW_CFA_def_cfa_expression, 11, DW_OP_breg4, 8, DW_OP_deref, DW_OP_lit3, DW_OP_lit1,
        DW_OP_shl, DW_OP_const2s, 1, 2, DW_OP_mul, DW_OP_plus, DW_CFA_register, 1, 2,
        DW_CFA_val_expression, 5, 5, DW_OP_drop, DW_OP_bregx, 3, 0, DW_OP_deref);
    uint8_t stack[256] = {0};
    struct stack_memory memory = {0, sizeof stack, stack};
    struct registers callee = {.known = UINT32_MAX};
    size_t counts[STEP_BAD_RULE + 1] = {0};
    uint64_t seed = 7;
    for (int round = 0; round < 100000; round++) {
        struct dwarf_reader cie = damage(sound_cie, &seed), fde = damage(sound_fde, &seed);
        struct cfi_row *copy = find(cie, fde, 50) ? cfi_row_copy(&row) : NULL;
        free((void *)cie.next);
        free((void *)fde.next);
        struct registers caller = callee;
        if (copy)
            counts[eh_frame_step(copy, &callee, &caller, &memory)]++;
        free(copy);
    }
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_int_not_equal(counts[i], 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_register_after_an_expression_has_the_earlier_offset),
        cmocka_unit_test(a_location_may_be_given_as_an_address),
        cmocka_unit_test(what_is_cut_short_or_unknown_is_refused),
        cmocka_unit_test(damaged_programs_and_expressions_end_without_a_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
