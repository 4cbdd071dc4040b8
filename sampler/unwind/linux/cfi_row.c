/* Follows section 6.4.2 of DWARF 5. No instruction jumps, so every program ends. */
#include "sampler/unwind/linux/cfi_row.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/macros.h"

enum {
    MAX_REMEMBERED_ROWS = 8,        /* compilers need one */
    OPERAND_MASK = 0x3f,            /* of the three instructions that hold an operand themselves */
    NEGATE_RA_STATE_WITH_PC = 0x2c, /* newer than most copies of dwarf.h */
};

struct interpreter {
    const struct cfi_function *function;
    struct dwarf_reader program;
    uint64_t location; /* from the function's start */
    struct cfi_row *row;
    struct cfi_row initial; /* as the CIE leaves it */
    struct cfi_row *remembered;
    size_t remembered_count;
};

static uint8_t read_register(struct dwarf_reader *program)
{
    uint64_t number = dwarf_read_uleb(program);
    return (uint8_t)MIN(number, NO_REGISTER);
}

static intptr_t scale(const struct interpreter *interpreter, uint64_t offset)
{
    return (intptr_t)(offset * interpreter->function->data_factor);
}

static void read_expression(struct dwarf_reader *program, struct cfi_rule *rule, enum cfi_kind kind)
{
    struct dwarf_reader bytes = dwarf_read_bytes(program, dwarf_read_uleb(program));
    if (bytes.left > UINT8_MAX)
        dwarf_reader_fail(program);
    rule->kind = kind;
    rule->expression = bytes.next;
    rule->expression_size = (uint8_t)bytes.left;
}

/* Any instruction that no other function knows ends up here. */
static void set_register_rule(struct interpreter *interpreter, uint8_t instruction, uint8_t number)
{
    struct dwarf_reader *program = &interpreter->program;
    struct cfi_rule rule = {CFI_UNCHANGED};
    switch (instruction) {
    case DW_CFA_same_value:
        break;
    case DW_CFA_undefined:
        rule.kind = CFI_UNDEFINED;
        break;
    case DW_CFA_restore_extended:
        if (number < REGISTER_LIMIT)
            rule = interpreter->initial.registers[number];
        break;
    case DW_CFA_offset_extended:
    case DW_CFA_val_offset:
        rule.kind = instruction == DW_CFA_val_offset ? CFI_IS_OFFSET : CFI_AT_OFFSET;
        rule.offset = scale(interpreter, dwarf_read_uleb(program));
        break;
    case DW_CFA_offset_extended_sf:
    case DW_CFA_val_offset_sf:
        rule.kind = instruction == DW_CFA_val_offset_sf ? CFI_IS_OFFSET : CFI_AT_OFFSET;
        rule.offset = scale(interpreter, dwarf_read_sleb(program));
        break;
    case DW_CFA_GNU_negative_offset_extended:
        rule.kind = CFI_AT_OFFSET;
        rule.offset = scale(interpreter, -dwarf_read_uleb(program));
        break;
    case DW_CFA_register:
        rule.kind = CFI_IS_REGISTER;
        rule.number = read_register(program);
        break;
    case DW_CFA_expression:
        read_expression(program, &rule, CFI_AT_EXPRESSION);
        break;
    case DW_CFA_val_expression:
        read_expression(program, &rule, CFI_IS_EXPRESSION);
        break;
    default:
        dwarf_reader_fail(program);
    }
    if (number < REGISTER_LIMIT)
        interpreter->row->registers[number] = rule;
}

/* As in libgcc the offset outlasts an expression, which some hand-written code relies on. */
static bool try_set_cfa(struct interpreter *interpreter, uint8_t instruction)
{
    struct dwarf_reader *program = &interpreter->program;
    struct cfi_rule *cfa = &interpreter->row->cfa;
    if (instruction == DW_CFA_def_cfa || instruction == DW_CFA_def_cfa_sf ||
        instruction == DW_CFA_def_cfa_register) {
        cfa->kind = CFI_IS_REGISTER;
        cfa->number = read_register(program);
    }
    switch (instruction) {
    case DW_CFA_def_cfa:
    case DW_CFA_def_cfa_offset:
        cfa->offset = (intptr_t)dwarf_read_uleb(program);
        return true;
    case DW_CFA_def_cfa_sf:
    case DW_CFA_def_cfa_offset_sf:
        cfa->offset = scale(interpreter, dwarf_read_sleb(program));
        return true;
    case DW_CFA_def_cfa_expression:
        read_expression(program, cfa, CFI_IS_EXPRESSION);
        return true;
    default:
        return instruction == DW_CFA_def_cfa_register;
    }
}

static void advance(struct interpreter *interpreter, uint64_t steps)
{
    interpreter->location += steps * interpreter->function->code_factor;
}

static void execute_extended(struct interpreter *interpreter, uint8_t instruction)
{
    struct dwarf_reader *program = &interpreter->program;
    const struct cfi_function *function = interpreter->function;
    switch (instruction) {
    case DW_CFA_nop:
    case DW_CFA_GNU_window_save: /* on aarch64 these two sign the return address, which is masked */
    case NEGATE_RA_STATE_WITH_PC:
        break;
    case DW_CFA_GNU_args_size:
        dwarf_read_uleb(program);
        break;
    case DW_CFA_set_loc:
        interpreter->location =
            cfi_read_address(program, function->address_encoding) - function->start;
        break;
    case DW_CFA_advance_loc1:
        advance(interpreter, dwarf_read_unsigned(program, 1));
        break;
    case DW_CFA_advance_loc2:
        advance(interpreter, dwarf_read_unsigned(program, 2));
        break;
    case DW_CFA_advance_loc4:
        advance(interpreter, dwarf_read_unsigned(program, 4));
        break;
    case DW_CFA_remember_state:
        if (interpreter->remembered_count < MAX_REMEMBERED_ROWS)
            interpreter->remembered[interpreter->remembered_count++] = *interpreter->row;
        else
            dwarf_reader_fail(program);
        break;
    case DW_CFA_restore_state:
        if (interpreter->remembered_count > 0)
            *interpreter->row = interpreter->remembered[--interpreter->remembered_count];
        else
            dwarf_reader_fail(program);
        break;
    default:
        if (!try_set_cfa(interpreter, instruction))
            set_register_rule(interpreter, instruction, read_register(program));
    }
}

static bool run(struct interpreter *interpreter, struct dwarf_reader program, uintptr_t distance)
{
    interpreter->program = program;
    while (interpreter->program.left && interpreter->location <= distance) {
        uint8_t instruction = (uint8_t)dwarf_read_unsigned(&interpreter->program, 1);
        uint8_t operand = instruction & OPERAND_MASK;
        switch (instruction - operand) {
        case DW_CFA_advance_loc:
            advance(interpreter, operand);
            break;
        case DW_CFA_offset:
            set_register_rule(interpreter, DW_CFA_offset_extended, operand);
            break;
        case DW_CFA_restore:
            set_register_rule(interpreter, DW_CFA_restore_extended, operand);
            break;
        default:
            execute_extended(interpreter, instruction);
        }
    }
    return !interpreter->program.has_failed;
}

bool cfi_row_find(struct cfi_row *row, const struct cfi_function *function, uintptr_t distance)
{
    struct cfi_row remembered[MAX_REMEMBERED_ROWS];
    struct interpreter interpreter = {function, .row = row, .remembered = remembered};
    *row = (struct cfi_row){0};
    if (distance >= function->size || !run(&interpreter, function->common_program, distance))
        return false;
    interpreter.initial = *row;
    return run(&interpreter, function->program, distance) && row->cfa.kind != CFI_UNCHANGED;
}

static uint8_t *move_expression(struct cfi_rule *rule, uint8_t *room)
{
    if (rule->expression_size)
        memcpy(room, rule->expression, rule->expression_size);
    rule->expression = room;
    return room + rule->expression_size;
}

struct cfi_row *cfi_row_copy(const struct cfi_row *row)
{
    size_t size = sizeof *row + row->cfa.expression_size;
    for (size_t i = 0; i < REGISTER_LIMIT; i++)
        size += row->registers[i].expression_size;
    struct cfi_row *copy = malloc(size);
    if (!copy)
        return NULL;
    *copy = *row;
    uint8_t *room = move_expression(&copy->cfa, (uint8_t *)(copy + 1));
    for (size_t i = 0; i < REGISTER_LIMIT; i++)
        room = move_expression(&copy->registers[i], room);
    return copy;
}
